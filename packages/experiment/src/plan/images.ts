import type { BufferSpec, ImageFormat, Parameter } from "@clplay/protocol";
import { product } from "../data/index.ts";
import { imageDimensions, imageKindFor } from "./parameters.ts";

/** Enough for a kernel that names a few layers, as for a picture's channels. */
const LAYERS = 4;
/** The widest 1D image that every device has. */
const WIDEST = 8192;

/** An image of the parameter's kind, with a pixel for each work-item of a launch of these sizes. */
export function imageOf(parameter: Parameter, channelType: ImageFormat["channelType"], sizes: number[]): BufferSpec {
  const kind = imageKindFor(parameter);
  const dimensions = imageDimensions(parameter.type);
  const shape = Array.from(
    { length: dimensions },
    (_, at) => sizes[at] ?? (kind?.endsWith("array") && at === dimensions - 1 ? LAYERS : 1),
  );
  return {
    image: { order: "RGBA", channelType, ...(kind && { kind }) },
    shape: dimensions > 1 ? shape : [kind === "1d" ? Math.min(product(sizes), WIDEST) : product(sizes)],
  };
}
