import { join } from "node:path";
import { statOf } from "@clplay/jobs/disk";
import type { ProgramJob } from "@clplay/jobs/program";
import { readAmdAssembly, readLlvm, readPtx, withKernelAttributes } from "@clplay/source/machine-code";
import { splitOptions } from "@clplay/source/options";
import { spirvView } from "../disassemble.ts";
import { assemble, ptxViews } from "../ptx.ts";
import { fileOf, listingOf, SOURCE, ToolRefusal, type ToolRunner } from "../run-tool.ts";
import { viewOf } from "../view.ts";
import { NATIVES_HEADER } from "./nvidia-natives.ts";
import type { Toolchain } from "./toolchain.ts";

/** Options of vendors' drivers, which clang does not take. */
const NOT_FOR_CLANG = /^-(cl-nv-|nv-line-info|cl-intel-|cl-no-subgroup-ifp)/;
const LINES = "-gline-tables-only";
const NATIVES = "clplay-natives.h";
const TO_TEXT = ["-S", "-o", "-"];
const TO_FILE = ["-o", "code"];

function clang(tools: ToolRunner, program: ProgramJob, target: string[], output: string[]) {
  const users = splitOptions(program.options).filter((word) => !NOT_FOR_CLANG.test(word));
  const defaults = ["-cl-std=CL1.2", "-D__IMAGE_SUPPORT__=1", ...(users.includes("-cl-opt-disable") ? [] : ["-O3"])];
  const plain = ["-nostdlibinc", "-fno-crash-diagnostics", "-Wno-unused-command-line-argument"];
  const args = ["-xcl", ...target, ...plain, ...defaults, ...users, ...output, SOURCE];
  return tools.run("clang", args, {
    program,
    files: target.includes(NATIVES) ? { [NATIVES]: NATIVES_HEADER } : {},
    keep: /^code$/,
  });
}

const forAmd = (tools: ToolRunner, model: string) => [
  "--target=amdgcn-amd-amdhsa",
  `-mcpu=${model}`,
  `--rocm-device-lib-path=${tools.pathOf("rocm-device-libs")}`,
];

export const amd: Toolchain = {
  lack(tools, model) {
    const libraries = tools.find("rocm-device-libs");
    if (!libraries || statOf(join(libraries, `oclc_isa_version_${model.slice("gfx".length)}.bc`)))
      return tools.lack("clang", "rocm-device-libs");
    return `The rocm-device-libs in ${libraries} do not know ${model}. If there is such a model, install newer ones, and a clang that is as new.`;
  },
  async compile(tools, program, model) {
    const output = await clang(tools, program, forAmd(tools, model), [LINES, ...TO_TEXT]);
    return {
      compiler: tools.nameOf("clang"),
      notes: ["This is not AMD's own compiler, which is another version of clang and can make other code."],
      log: output.log,
      views: [viewOf("amdgcn", () => listingOf(output, readAmdAssembly))],
    };
  },
  async binary(tools, program, model) {
    const object = fileOf(await clang(tools, program, forAmd(tools, model), ["-c", ...TO_FILE]), "code");
    const args = ["-flavor", "gnu", "-shared", "--no-undefined", "object", ...TO_FILE];
    return fileOf(await tools.run("lld", args, { files: { object }, keep: /^code$/ }), "code");
  },
};

/** clang is often older than the model. PTX for an earlier one is valid for it, and `ptxas` is told the real one. */
const NEWEST_FOR_CLANG = 80;

const forNvidia = (tools: ToolRunner, model: string) => [
  "--target=nvptx64--nvidiacl",
  `-march=sm_${Math.min(Number.parseInt(model.slice("sm_".length), 10), NEWEST_FOR_CLANG)}`,
  ...["-Xclang", "-mlink-builtin-bitcode", "-Xclang", join(tools.pathOf("libclc"), "nvptx64--nvidiacl.bc")],
  ...["-include", NATIVES],
  // `ptxas` takes a file's name in one piece.
  "-fno-dwarf-directory-asm",
];

export const nvidia: Toolchain = {
  lack: (tools) => tools.lack("clang", "libclc"),
  async compile(tools, program, model) {
    const compiled = (...flags: string[]) => clang(tools, program, forNvidia(tools, model), [...flags, ...TO_TEXT]);
    const mayHaveAttributes = /reqd_work_group_size|local\b/.test(JSON.stringify(program));
    const [output, ir] = await Promise.all([
      compiled("-gline-directives-only"),
      mayHaveAttributes ? compiled("-emit-llvm", "-Xclang", "-disable-llvm-passes") : undefined,
    ]);
    const ptx = ir ? withKernelAttributes(output.text, ir.text) : output.text;
    const origin = { model, options: program.options };
    // Too much local memory is the program's fault. A built-in that libclc lacks is not, and leaves the PTX to read.
    if (tools.find("ptxas"))
      await assemble(tools, ptx, origin).catch((error) => {
        if (!(error instanceof ToolRefusal && error.log.includes("Unresolved extern"))) throw error;
      });
    return {
      compiler: tools.nameOf("clang"),
      notes: [
        "This is not NVIDIA's own compiler, and its built-ins are libclc's. NVIDIA's driver will make other code.",
      ],
      log: output.log,
      views: ptxViews(tools, ptx, origin, () => listingOf(output, () => readPtx(ptx))),
    };
  },
  binary: async (tools, program, model) =>
    Buffer.from((await clang(tools, program, forNvidia(tools, model), TO_TEXT)).text),
};

const FOR_SPIR = ["--target=spir64", "-emit-llvm"];
const PORTABLE = "This is for no device. A driver optimises it further.";

const bitcodeOf = (tools: ToolRunner, program: ProgramJob, ...flags: string[]) =>
  clang(tools, program, FOR_SPIR, [...flags, "-c", ...TO_FILE]);

export const llvm: Toolchain = {
  lack: (tools) => tools.lack("clang"),
  async compile(tools, program) {
    const output = await clang(tools, program, FOR_SPIR, [LINES, ...TO_TEXT]);
    const views = [viewOf("llvm", () => listingOf(output, readLlvm))];
    return { compiler: tools.nameOf("clang"), notes: [PORTABLE], log: output.log, views };
  },
  binary: async (tools, program) => fileOf(await bitcodeOf(tools, program), "code"),
};

/** LLVM's optimisations can make types and instructions that SPIR-V lacks. The code as written never has those. */
async function spirvOf(tools: ToolRunner, program: ProgramJob, ...flags: string[]) {
  const unlessUntranslatable = (error: unknown) => {
    if (!(error instanceof Error && /^llvm-spirv (failed|crashed)/.test(error.message))) throw error;
  };
  async function translated(...more: string[]) {
    const output = await bitcodeOf(tools, program, ...flags, ...more);
    const call = { files: { bitcode: fileOf(output, "code") }, keep: /^code$/ };
    const translate = (...limit: string[]) => tools.run("llvm-spirv", [...limit, "bitcode", ...TO_FILE], call);
    // Left to itself it picks a version that few drivers take, for the sake of mere hints.
    const oldest = await translate("--spirv-max-version=1.0").catch(unlessUntranslatable);
    return { log: output.log, bytes: fileOf(oldest ?? (await translate()), "code") };
  }
  try {
    return { ...(await translated()), notes: [PORTABLE] };
  } catch (error) {
    unlessUntranslatable(error);
    const notes = [PORTABLE, "It is not optimised, since llvm-spirv could not translate the optimised code."];
    return { ...(await translated("-Xclang", "-disable-llvm-passes")), notes };
  }
}

export const spirv: Toolchain = {
  lack: (tools) => tools.lack("clang", "llvm-spirv", "spirv-dis"),
  async compile(tools, program) {
    const { bytes, log, notes } = await spirvOf(tools, program, LINES);
    const compiler = `${tools.nameOf("clang")} and ${tools.nameOf("llvm-spirv")}`;
    return { compiler, notes, log, views: [spirvView(tools, bytes)] };
  },
  binary: async (tools, program) => (await spirvOf(tools, program)).bytes,
};
