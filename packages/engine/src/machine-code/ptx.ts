import { badInput, isErrorOf } from "@clplay/protocol";
import { assemblerReports } from "@clplay/source/diagnostics";
import {
  type Listing,
  ptxModel,
  readPtx,
  readSass,
  withAssemblerReport,
  withoutDebugLabels,
} from "@clplay/source/machine-code";
import { fileOf, listingOf, type ToolRunner } from "./run-tool.ts";
import type { View } from "./view.ts";

interface PtxOrigin {
  /** By default, the one that the PTX names. */
  model?: string;
  /** The build's, of which NVIDIA's driver passes some on to its assembler. */
  options?: string;
  /** What the driver's own assembler has said. */
  driverLog?: string;
}

export function assemble(tools: ToolRunner, ptx: string, { model = ptxModel(ptx), options = "" }: PtxOrigin) {
  if (!model) throw badInput("The PTX names no target.");
  const passed = [...options.matchAll(/-cl-nv-(maxrregcount|opt-level)=(\d+)/g)].map(
    ([, name, value]) => `--${name}=${value}`,
  );
  const files = { "code.ptx": withoutDebugLabels(ptx).replaceAll("\0", "") };
  const args = [`-arch=${model}`, "-v", "-lineinfo", ...passed, "code.ptx", "-o", "code.cubin"];
  return tools.run("ptxas", args, { files, keep: /\.cubin$/ });
}

export const readCubin = async (tools: ToolRunner, cubin: Uint8Array) =>
  listingOf(await tools.run("nvdisasm", ["-c", "-g", "code.cubin"], { files: { "code.cubin": cubin } }), readSass);

export function ptxViews(tools: ToolRunner, ptx: string, origin: PtxOrigin, read = () => readPtx(ptx)): View[] {
  const own = (): Listing => ({ ...read(), ...(origin.model && { model: origin.model }) });
  return [
    {
      language: "ptx",
      async read() {
        const { driverLog = "" } = origin;
        // The driver's log does not always have its assembler's report.
        if (assemblerReports(driverLog).size > 0) return { listing: withAssemblerReport(own(), driverLog) };
        try {
          const { log } = await assemble(tools, ptx, origin);
          return {
            listing: withAssemblerReport(own(), log),
            notes: ["Its registers are those of the installed ptxas."],
          };
        } catch (error) {
          if (!isErrorOf(error, "notFound", "failed")) throw error;
          return { listing: own(), notes: [`Its registers are not known: ${error.message}`] };
        }
      },
    },
    {
      language: "sass",
      async read() {
        const assembled = await assemble(tools, ptx, origin);
        const sass = await readCubin(tools, fileOf(assembled, "code.cubin"));
        const { kernels, model } = own();
        const sizes = new Map(sass.kernels.map(({ name, codeBytes }) => [name, codeBytes]));
        const sized = kernels.map((kernel) => ({ ...kernel, codeBytes: sizes.get(kernel.name) }));
        return {
          listing: withAssemblerReport({ lines: sass.lines, kernels: sized, model }, assembled.log),
          through: "ptxas",
          notes: ["The installed ptxas made this from the PTX. A driver has its own, which can be of another version."],
        };
      },
    },
  ];
}
