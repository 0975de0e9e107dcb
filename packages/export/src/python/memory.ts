import { rampOf } from "@clplay/experiment/data";
import { about, type PlannedBuffer } from "@clplay/experiment/plan";
import { badInput } from "@clplay/protocol/errors";
import type { Writing } from "./launches.ts";
import { block, call, dictionary, tuple } from "./text.ts";

function describeImage({ name, image, shape = [] }: PlannedBuffer): string | undefined {
  if (!image) return undefined;
  if (image.kind?.startsWith("1d"))
    throw badInput(`Buffer ${name}: PyOpenCL cannot copy an image${image.kind}_t. Export it as C.`);
  return dictionary([
    ["format", call("cl.ImageFormat", `cl.channel_order.${image.order}`, `cl.channel_type.${image.channelType}`)],
    ["shape", tuple(shape)],
    ...(image.kind ? [["is_array", "True"] as const] : []),
  ]);
}

/** A ramp may run into infinity, which numpy would warn of. */
const mayOverflow = ({ spec: { init }, layout: { slots }, count }: PlannedBuffer) =>
  init?.kind === "ramp" &&
  slots.some(({ scalar }) => {
    const [start = 0, step = 0] = rampOf(init, scalar).map((value) => Math.abs(Number(value)));
    return start + step * count * slots.length > (scalar === "half" ? 65_504 : 3e38);
  });

/** The table of images, and the functions `make_inputs` and `run`. */
export function memoryCode({ outline, arrays, keyOf }: Writing): { images: string[]; functions: string[][] } {
  const { buffers } = outline.plan;
  const images = buffers.flatMap((buffer) => {
    const description = describeImage(buffer);
    return description ? [[keyOf(buffer), description] as const] : [];
  });
  const either = (verb: string) =>
    images.length === 0
      ? verb
      : images.length === buffers.length
        ? `${verb}_image`
        : `(${verb}_image if name in IMAGES else ${verb})`;
  const inputs = buffers.map(
    (buffer) => [keyOf(buffer), about(`Buffer ${buffer.name}`, () => arrays.input(buffer))] as const,
  );
  return {
    images: images.length > 0 ? [`IMAGES = ${dictionary(images)}`] : [],
    functions: [
      [
        ...(buffers.some(mayOverflow) ? ['@np.errstate(over="ignore")'] : []),
        ...block("def make_inputs()", [`return ${dictionary(inputs)}`]),
      ],
      block("def run(launches, queue, kernels, inputs)", [
        '"""Does the launches on fresh copies of the inputs, and returns what they leave."""',
        `memory = {name: ${either("upload")}(queue, name, inputs[name]) for name in inputs}`,
        "launches(queue, kernels, memory)",
        `return {name: ${either("download")}(queue, name, memory[name], inputs[name]) for name in inputs}`,
      ]),
    ],
  };
}
