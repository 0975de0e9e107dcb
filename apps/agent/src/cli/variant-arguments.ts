import { about } from "@clplay/experiment/plan";
import { sizesFrom } from "@clplay/experiment/typed";
import { statOf } from "@clplay/jobs/disk";
import { badInput, limits, type Variant } from "@clplay/protocol";
import { parseDefine } from "@clplay/source/options";
import { isLinkArgument } from "./input.ts";
import { splitAssignment } from "./launch-flags.ts";

export type VariantArgument = Variant & { file: string };

/** A path may have colons of its own, and a link has them before its `#`. */
function fileIn(argument: string): string {
  if (isLinkArgument(argument)) return argument.replace(/(#[^:]*):.*/, "$1");
  const parts = argument.split(":");
  return (
    parts.map((_, at) => parts.slice(0, at + 1).join(":")).findLast((path) => path && statOf(path)) ?? parts[0] ?? ""
  );
}

function withPart(variant: VariantArgument, part: string): VariantArgument {
  const [, size, sizes = ""] = /^(global|local|offset)=(.*)$/.exec(part) ?? [];
  if (size) return { ...variant, [size]: sizesFrom(sizes) };
  if (part.includes("="))
    return { ...variant, defines: { ...variant.defines, ...Object.fromEntries([parseDefine(part)]) } };
  if (!/^\w+$/.test(part) || variant.kernel !== undefined)
    throw badInput(
      "after the file come one kernel, NAME=VALUE, global=SIZES, local=SIZES or offset=SIZES, with colons between",
    );
  return { ...variant, kernel: part };
}

/** Each is `FILE:PART:PART…`, with no file for that of the one before. Each `--vary` then multiplies them. */
export function variantsFrom(given: string[], varied: string[] = []): VariantArgument[] {
  let variants: VariantArgument[] = [];
  for (const argument of given) {
    const own = fileIn(argument);
    const file = own || variants.at(-1)?.file;
    if (!file) throw badInput(`"${argument}" names no file, and there is none before it.`);
    const parts = argument.slice(own.length).split(":").slice(1);
    const name = [isLinkArgument(file) ? `link ${variants.length + 1}` : file, ...parts].join(":");
    variants.push(about(name, () => parts.reduce(withPart, { name, file })));
  }
  for (const text of varied) {
    const [define, values] = splitAssignment(text, "--vary");
    const parts = values.split(/,(?![^(]*\))/).map((value) => `${define}=${value.trim()}`);
    if (variants.length * parts.length > limits.variants)
      throw badInput(`--vary makes more than the limit of ${limits.variants} variants. clplay tune takes more.`);
    variants = variants.flatMap((one) => parts.map((part) => withPart({ ...one, name: `${one.name}:${part}` }, part)));
  }
  return variants;
}
