import { constantsIn, instruction, type ListedLine, type Listing, linesOf, type TablePlace } from "../listing.ts";

const FOR_DEBUGGER = /^(%\S+ = )?(OpString|OpModuleProcessed|OpExtInst \S+ \S+ Debug)|^$/;

/** Reads `spirv-dis`. */
export function readSpirv(text: string): Listing {
  const strings = new Map([...text.matchAll(/(%\S+) = OpString "(.*)"/g)].map(([, id, name]) => [id, name]));
  const lines: ListedLine[] = [];
  let owner: string | undefined;
  let places: TablePlace[] | undefined;
  for (const whole of linesOf(text)) {
    const line = whole.trim();
    if (FOR_DEBUGGER.test(line)) continue;
    if (/^Op(No)?Line\b/.test(line)) {
      const [, file, number] = line.split(" ");
      const name = strings.get(file);
      places = name === undefined ? undefined : [{ name, line: Number(number) }];
      continue;
    }
    const [, id, begun] = /^(%\S+) = Op(Function|Label)\b/.exec(line) ?? [];
    if (begun === "Function") owner = id;
    if (begun || line === "OpFunctionEnd") {
      // A line holds until the end of its block.
      places = undefined;
      lines.push({ text: line, kind: "label", owner });
    } else lines.push(owner ? { text: instruction(line), owner, places } : { text: line, kind: "directive" });
    if (line === "OpFunctionEnd") owner = undefined;
  }
  const entries = [...text.matchAll(/OpEntryPoint \w+ (%\S+) "(.*?)"/g)];
  const constants = constantsIn(
    text,
    /^ *(%\S+) = Op(?:ConstantComposite|Variable \S+ (?:UniformConstant|CrossWorkgroup)) .*/gm,
  );
  return { lines, constants, kernels: entries.map(([, id = "", name = ""]) => ({ name, symbols: [id] })) };
}
