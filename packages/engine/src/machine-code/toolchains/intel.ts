import { readIntelDumps } from "@clplay/source/machine-code";
import { fileOf, listingOf, SOURCE } from "../run-tool.ts";
import { viewOf } from "../view.ts";
import type { Toolchain } from "./toolchain.ts";

/** `ocloc disasm` needs a library that is seldom there, and gives no lines. The compiler's dumps have them. */
const DUMPS = { IGC_ShaderDumpEnable: "1", IGC_DumpToCurrentDir: "1" };

const argsFor = (model: string, options: string) => [
  ...["compile", "-file", SOURCE, "-device", model, "-options", options],
  ...["-output", "code", "-output_no_suffix"],
];

export const intel: Toolchain = {
  lack: (tools) => tools.lack("ocloc"),
  async compile(tools, program, model) {
    const call = { program, keep: /\.(asm|cos)$/, variables: DUMPS };
    const output = await tools.run("ocloc", argsFor(model, `${program.options} -g`), call);
    const read = () => readIntelDumps(new Map([...output.files].map(([name, bytes]) => [name, bytes.toString()])));
    return {
      compiler: "Intel's ocloc",
      notes: [],
      // Spills are told at their lines.
      log: output.text.replace(/^(Build succeeded\.|warning: kernel .* spilled around .*)$/gm, "").trim(),
      views: [viewOf("gen", () => listingOf(output, read))],
    };
  },
  async binary(tools, program, model) {
    const output = await tools.run("ocloc", argsFor(model, program.options), { program, keep: /^code(\.bin)?$/ });
    return output.files.get("code.bin") ?? fileOf(output, "code");
  },
};
