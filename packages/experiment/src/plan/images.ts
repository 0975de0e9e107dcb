import type { BufferSpec, ImageFormat, Parameter } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { product } from "../data/index.ts";
import { imageDimensions, imageKindFor } from "./parameters.ts";

/** Enough for a kernel that names a few layers, as for a picture's channels. */
const LAYERS = 4;
/** The widest 1D image that every device has. */
const WIDEST = 8192;

export const isOneRow = (image?: ImageFormat) => image?.kind === "1d" || image?.kind === "1d_buffer";

const SIZES = {
  "1d": ["width"],
  "1d_buffer": ["width"],
  "1d_array": ["width", "layers"],
  "2d_array": ["width", "height", "layers"],
};

export function checkImageShape({ kind }: ImageFormat, shape: number[] = []): void {
  if (!kind && shape.length < 2) throw badInput("an image needs a shape: its width, height and, in 3D, depth");
  if (kind && shape.length !== SIZES[kind].length)
    throw badInput(`an image${kind}_t needs the shape [${SIZES[kind].join(", ")}]`);
}

/** An image that names no kind has its parameter's, as a buffer that names no type does. */
export function withKindOf(parameter: Parameter, image: ImageFormat): ImageFormat {
  const kind = image.kind ?? imageKindFor(parameter);
  return kind ? { ...image, kind } : image;
}

/** An image of the parameter's kind, with a pixel for each work-item of a launch of these sizes. */
export function imageOf(parameter: Parameter, channelType: ImageFormat["channelType"], sizes: number[]): BufferSpec {
  const kind = imageKindFor(parameter);
  const dimensions = imageDimensions(parameter.type);
  const shape = Array.from(
    { length: dimensions },
    (_, at) => sizes[at] ?? (kind?.endsWith("array") && at === dimensions - 1 ? LAYERS : 1),
  );
  return {
    image: withKindOf(parameter, { order: "RGBA", channelType }),
    shape: dimensions > 1 ? shape : [kind === "1d" ? Math.min(product(sizes), WIDEST) : product(sizes)],
  };
}
