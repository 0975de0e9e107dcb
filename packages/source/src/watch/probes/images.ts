import { argumentsOf, type Node } from "../../tree/nodes.ts";
import { isBufferImage, isFloating, isSampler, spell } from "../../tree/types.ts";
import { type Probe, sequence } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { FLAGS, LOST_OBJECT, SAMPLER_BITS } from "../record.ts";

const RUNTIME = `
CLW int clw_in_image(CLW_STATE, int4 at, int4 size, uint site) {
  if (!any(at < 0 || at >= size)) return 1;
  ulong2 place = as_ulong2(at), extent = as_ulong2(size);
  return clw_diverted(clw, site, ${FLAGS.wild}, place.x, place.y, extent.x, extent.y);
}

CLW int clw_samples_anywhere(CLW_OBJECT sampler) {
  return sampler->id == ${LOST_OBJECT} || sampler->size & ${SAMPLER_BITS.addressed};
}

/* A normalized coordinate of 1 lies on the image's edge. */
CLW int4 clw_pixel(float4 at, int4 size, CLW_OBJECT sampler) {
  if (!(sampler->size & ${SAMPLER_BITS.normalized})) return convert_int4_sat_rtn(at);
  return convert_int4_sat_rtn(at * convert_float4(size)) + (at == 1);
}`;

/** The parts of a call that reads or writes a pixel. */
export function imageCallOf(program: WatchedProgram, node: Node) {
  const verb = /^(read|write)_image(f|i|ui|h)$/.exec(program.builtinOf(node))?.[1];
  const [image, second, third] = verb ? argumentsOf(node) : [];
  const sampler = second && isSampler(second.type) ? second : undefined;
  const coordinates = sampler ? third : second;
  return image && coordinates && { verb, image, sampler, coordinates };
}

function sizeQueries({ type }: Node): string[] | undefined {
  const [, dimensions, isArray] =
    /^image(\d)d(_array)?(_buffer|_depth)?_t$/.exec(type.kind === "other" ? type.name : "") ?? [];
  return dimensions
    ? [...["width", "height", "depth"].slice(0, Number(dimensions)), ...(isArray ? ["array_size"] : [])]
    : undefined;
}

const componentsOf = (words: bigint[], count: number) =>
  [...new Int32Array(BigInt64Array.from(words).buffer)].slice(0, count);

/** Coordinates outside an image where nothing says what they mean: in a write, or a read with no addressing mode. */
export const images = (program: WatchedProgram): Probe => ({
  runtime: () => (program.calls(/^(read|write)_image/) ? RUNTIME : ""),

  rule(node, editor) {
    const { verb, image, sampler, coordinates } = imageCallOf(program, node) ?? {};
    const all = image && sizeQueries(image);
    if (!image || !coordinates || !all || coordinates.type.kind !== "number") return undefined;
    // A sampler keeps the index into an array of images within it.
    const queries = sampler ? all.filter((query) => query !== "array_size") : all;
    const name = program.quote(image);
    const site = program.site({
      check: "bounds",
      node,
      overrun: ({ details }) => ({
        object: name,
        has: componentsOf(details.slice(2), queries.length),
        needs: componentsOf(details.slice(0, 2), queries.length).map((at) => at + 1),
      }),
      explain: (details, { item }) => ({
        message: `pixel (${componentsOf(details.slice(0, 2), queries.length).join(", ")}) of ${name} ${verb === "read" ? "read" : "written"} by ${item()}; ${name} is ${componentsOf(details.slice(2), queries.length).join("×")}`,
        hint:
          verb === "read"
            ? "A sampler with CLK_ADDRESS_CLAMP_TO_EDGE or CLK_ADDRESS_CLAMP may read outside an image."
            : undefined,
      }),
    });

    const at = editor.temporary(spell(coordinates.type));
    const { width } = coordinates.type;
    const padded = (parts: string[], filler: string) => [...parts, filler, filler, filler].slice(0, 4).join(", ");
    const components = padded(
      queries.map((_, index) => (width > 1 ? `${at}.s${index}` : at)),
      "0",
    );
    // PoCL 3.1 lacks get_image_width for a buffer image, and aborts. The host tells that width.
    const lengths = isBufferImage(image.type)
      ? [`(int)${editor.objectOf(image)}.size`]
      : queries.map((query) => `(int)get_image_${query}(${program.tree.sourceOf(image)})`);
    const size = `(int4)(${padded(lengths, "1")})`;
    const described = sampler && `&${editor.objectOf(sampler)}`;
    const pixel = isFloating(coordinates.type)
      ? `clw_pixel((float4)(${components}), ${size}, ${described})`
      : `(int4)(${components})`;
    const isDefined = `${described ? `clw_samples_anywhere(${described}) || ` : ""}clw_in_image(clw, ${pixel}, ${size}, ${site})`;
    const checked = sequence(
      [`${at} = ${editor.value(coordinates)}`],
      `${isDefined} ? ${at} : (${spell(coordinates.type)})0`,
    );
    return editor.spliced(node, [[coordinates, checked]]);
  },
});
