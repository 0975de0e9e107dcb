import { encodeElement, isFloat, isWide, RANDOM_BITS, rampOf, randomRange } from "@clplay/experiment/data";
import { about, imageTypeOf, type PlannedBuffer } from "@clplay/experiment/plan";
import type { Init } from "@clplay/protocol";
import { describeBuffer, inputOf } from "../program/outline.ts";
import { paragraphs } from "../program/text.ts";
import type { Declarations } from "./declarations.ts";
import type { ValuePlace } from "./host-type.ts";
import { converted, integerLiteral, realLiteral } from "./numbers.ts";
import { block, braced, comment, label } from "./text.ts";

function rampValue(init: Extract<Init, { kind: "ramp" }>, { scalar, index }: ValuePlace): string {
  const [start, step] = rampOf(init, scalar);
  if (Object.is(Number(start), 0) && Number(step) === 1) return index;
  return isFloat(scalar)
    ? `add_product(${realLiteral(start)}, ${realLiteral(step)}, ${index})`
    : `ramp(${integerLiteral(start)}, ${integerLiteral(step)}, ${index})`;
}

function randomValue(init: Extract<Init, { kind: "random" }>, { scalar, index }: ValuePlace): string {
  const range = randomRange(init, scalar).map((limit) => (isFloat(scalar) ? realLiteral : integerLiteral)(limit));
  const kind = isFloat(scalar) ? "real" : isWide(scalar) ? "long" : "integer";
  const bits = isFloat(scalar) ? `, ${init.bits ?? RANDOM_BITS}` : "";
  return `random_${kind}(${init.seed ?? 0}, ${index}, ${range.join(", ")}${bits})`;
}

/** Statements that write a buffer's input to `values`, which starts as zeros. */
function fillOf(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const { spec, layout, count } = buffer;
  const { init = { kind: "zero" } } = spec;
  const type = declarations.typeOf(layout);
  const generated = (valueAt: (place: ValuePlace) => string) =>
    type.eachValue(count, (place) => `${place.in("values")} = ${converted(valueAt(place), place.scalar)};`);
  switch (init.kind) {
    case "zero":
      return [];
    case "constant":
      return [
        `static const ${type.name} element[] = ${braced(type.itemsOf(encodeElement(init.value, layout)))};`,
        ...block(`for (size_t i = 0; i < ${count}; i++)`, [
          `memcpy(${type.start("values", "i")}, element, sizeof element);`,
        ]),
      ];
    case "ramp":
      return generated((place) => rampValue(init, place));
    case "random":
      return generated((place) => randomValue(init, place));
    case "values":
    case "file":
      return [declarations.load("values", inputOf(buffer))];
  }
}

function creationOf(buffer: PlannedBuffer, declarations: Declarations): string {
  const { name, image, shape = [], count, layout } = buffer;
  const common = `${declarations.addressOf(buffer)}, ${label(name)}`;
  const size = `sizeof(${declarations.typeOf(layout).element})`;
  if (!image) return `create_buffer(${common}, ${count} * ${size});`;
  const [width, height = 1, depth = 1] = shape;
  const kind = imageTypeOf(buffer).slice(0, -"_t".length).toUpperCase();
  return `create_image(${common}, CL_MEM_OBJECT_${kind}, CL_${image.order}, CL_${image.channelType}, ${width}, ${height}, ${depth}, ${size});`;
}

export const transferOf = (direction: "upload" | "download", buffer: PlannedBuffer, declarations: Declarations) =>
  `${direction}_${buffer.image ? "image" : "buffer"}(${declarations.addressOf(buffer)})`;

/** Defines `buffers`, `create_buffers`, `upload_inputs` and `release_buffers`. */
export function buffersCode(buffers: PlannedBuffer[], declarations: Declarations): string[] {
  if (buffers.length === 0) return [];
  const parts = buffers.map((buffer) => ({
    buffer,
    name: declarations.nameOf(buffer),
    fill: about(`Buffer ${buffer.name}`, () => fillOf(buffer, declarations)),
  }));
  const members = parts.map(({ buffer, name }) => `struct buffer ${name}; ${comment(describeBuffer(buffer))}`);
  const fills = parts
    .filter(({ fill }) => fill.length > 0)
    .map(({ buffer, name, fill }) =>
      block(`static void fill_${name}(${declarations.typeOf(buffer.layout).name} *values)`, fill),
    );
  const creations = parts.flatMap(({ buffer, name, fill }) => [
    creationOf(buffer, declarations),
    ...(fill.length > 0 ? [`fill_${name}((${declarations.typeOf(buffer.layout).name} *)buffers.${name}.input);`] : []),
  ]);
  return paragraphs([
    block("static struct", members, "} buffers;"),
    ...fills,
    block("static void create_buffers(void)", creations),
    block(
      "static void upload_inputs(void)",
      buffers.map((buffer) => `${transferOf("upload", buffer, declarations)};`),
    ),
    block(
      "static void release_buffers(void)",
      buffers.map((buffer) => `release_buffer(${declarations.addressOf(buffer)});`),
    ),
  ]);
}
