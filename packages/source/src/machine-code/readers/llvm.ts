import {
  constantsIn,
  groupSizeIn,
  inFolder,
  instruction,
  type ListedKernel,
  type ListedLine,
  type Listing,
  linesOf,
  numberIn,
  type TablePlace,
  unquoted,
} from "../listing.ts";

const FOR_DEBUGGER = /^(!|source_filename|; ModuleID|$)|@llvm\.dbg\.|^\s*#dbg_/;
const ATTACHMENTS = /(?:,? ![\w.]+ !\d+)+/g;

/** A location leads through its scope to a file, and to the location of the call that it was inlined at. */
function placeReader(nodes: Map<string, string>) {
  const linked = (node: string, field: string) => nodes.get(new RegExp(`\\b${field}: (!\\d+)`).exec(node)?.[1] ?? "");
  const known = new Map<string, TablePlace[]>();
  return (id: string): TablePlace[] => {
    const places = known.get(id) ?? [];
    if (known.has(id)) return places;
    known.set(id, places);
    for (let node = nodes.get(id); node && places.length < 32; node = linked(node, "inlinedAt")) {
      const file = linked(linked(node, "scope") ?? "", "file") ?? "";
      const [, name = "?", folder = ""] = /filename: "(.*?)", directory: "(.*?)"/.exec(file) ?? [];
      places.push({ name: unquoted(inFolder(folder, name), 16), line: numberIn(node, /\bline: (\d+)/) ?? 0 });
    }
    return places;
  };
}

export function readLlvm(text: string): Listing {
  const nodes = new Map([...text.matchAll(/^(!\d+) = (.*)/gm)].map(([, id = "", node = ""]) => [id, node]));
  const placesOf = placeReader(nodes);
  const lines: ListedLine[] = [];
  const kernels: ListedKernel[] = [];
  let owner: string | undefined;
  for (const line of linesOf(text)) {
    if (FOR_DEBUGGER.test(line)) continue;
    const plain = line.replace(ATTACHMENTS, "");
    const name = /^define [^@]*@"?([^"(]+)/.exec(line)?.[1];
    owner = name ?? owner;
    if (name && /_kernel |!kernel_arg_/.test(line)) {
      const required = nodes.get(/!reqd_work_group_size (!\d+)/.exec(line)?.[1] ?? "");
      kernels.push({ name, requiredGroupSize: groupSizeIn(required) });
    }
    const location = /!dbg (!\d+)/.exec(line)?.[1];
    if (owner === undefined) lines.push({ text: plain, kind: "directive" });
    else if (!line.startsWith(" ")) lines.push({ text: plain.replace(/\s+; preds.*/, ""), kind: "label", owner });
    else lines.push({ text: instruction(plain), owner, places: location ? placesOf(location) : undefined });
    if (line === "}") owner = undefined;
  }
  return { lines, kernels, constants: constantsIn(text.replace(ATTACHMENTS, ""), /^(@[\w$.]+) = .*/gm) };
}
