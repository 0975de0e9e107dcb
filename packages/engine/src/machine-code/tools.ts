import { join } from "node:path";
import { statOf } from "@clplay/jobs/disk";
import { ClplayError, type Tool } from "@clplay/protocol";
import { findTool, installAdvice, programsOnPath } from "../tools.ts";

interface ToolRow {
  purpose: string;
  /** Debian's. `#` stands for the version of the clang that is installed, whose bitcode the tool must read. */
  package?: string;
  /** For a library: the folders that it may be in, and a file that shows that it is. */
  library?: { folders: string[]; file: string };
}

const MULTIARCH = process.arch === "arm64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
const CUDA_PROGRAMS = "/usr/local/cuda/bin";
const CUDA_ADVICE =
  "It is part of NVIDIA's CUDA toolkit, which needs no card. Install that, and put its `bin` on the PATH.";

const TOOLS = {
  clang: { purpose: "the targets of AMD and NVIDIA, SPIR-V and LLVM IR", package: "clang" },
  objdump: { purpose: "a CPU's assembly", package: "binutils" },
  "llvm-extract": { purpose: "PoCL's LLVM IR", package: "llvm#" },
  "llvm-dis": { purpose: "reading LLVM bitcode", package: "llvm#" },
  "llvm-objdump": { purpose: "the code in AMD's binaries", package: "llvm#" },
  "llvm-readelf": { purpose: "the registers in AMD's binaries", package: "llvm#" },
  "rocm-device-libs": {
    purpose: "AMD's targets",
    package: "rocm-device-libs",
    library: {
      folders: [`/usr/lib/${MULTIARCH}`, "/usr/lib64", "/usr/lib", "/opt/rocm"].map((top) => `${top}/amdgcn/bitcode`),
      file: "opencl.bc",
    },
  },
  lld: { purpose: "saving a binary of AMD's targets", package: "lld#" },
  libclc: {
    purpose: "NVIDIA's targets",
    package: "libclc#",
    library: { folders: ["/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc"], file: "nvptx64--nvidiacl.bc" },
  },
  ptxas: { purpose: "NVIDIA's SASS, and its registers with no card" },
  nvdisasm: { purpose: "NVIDIA's SASS" },
  ocloc: { purpose: "Intel's targets", package: "intel-opencl-icd" },
  "llvm-spirv": { purpose: "making SPIR-V", package: "llvm-spirv#" },
  "spirv-dis": { purpose: "reading SPIR-V", package: "spirv-tools" },
} satisfies Record<string, ToolRow>;

export type ToolName = keyof typeof TOOLS;

/** The tools that are installed at one moment. A variable such as `CLPLAY_PTXAS` names another, or turns one off. */
export class CodeTools {
  private readonly programs = programsOnPath(CUDA_PROGRAMS);

  find(name: ToolName): string | undefined {
    const { library }: ToolRow = TOOLS[name];
    const variable = `CLPLAY_${name.toUpperCase().replaceAll("-", "_")}`;
    if (!library) return findTool(name, variable, this.programs);
    const named = process.env[variable];
    return (named === undefined ? library.folders : [named]).find(
      (folder) => folder && statOf(join(folder, library.file)),
    );
  }

  adviceFor(name: ToolName): string {
    const { package: debian }: ToolRow = TOOLS[name];
    const version = /-\d+$/.exec(this.find("clang") ?? "")?.[0] ?? "";
    return debian ? installAdvice(debian.replace("#", version)) : CUDA_ADVICE;
  }

  /** Says what to install, if any of these is missing. */
  lack(...names: ToolName[]): string | undefined {
    const missing = names.filter((name) => !this.find(name));
    return missing.map((name) => `${name} was not found. ${this.adviceFor(name)}`).join(" ") || undefined;
  }

  pathOf(name: ToolName): string {
    const path = this.find(name);
    if (path === undefined) throw new ClplayError("notFound", this.lack(name) ?? "", "missingTool");
    return path;
  }
}

/** For the doctor, who has clang among the other tools. */
export function describeCodeTools(): Tool[] {
  const tools = new CodeTools();
  return (Object.keys(TOOLS) as ToolName[])
    .filter((name) => name !== "clang")
    .map((name) => {
      const path = tools.find(name);
      return { name, purpose: TOOLS[name].purpose, ...(path ? { path } : { fix: tools.adviceFor(name) }) };
    });
}
