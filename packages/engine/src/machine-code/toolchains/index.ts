import type { CompileTarget } from "@clplay/protocol";
import { deviceOf, type Family, TARGETS } from "@clplay/source/targets";
import { CodeTools } from "../tools.ts";
import { amd, llvm, nvidia, spirv } from "./clang.ts";
import { intel } from "./intel.ts";
import type { Toolchain } from "./toolchain.ts";

export const TOOLCHAINS: Record<Family, Toolchain> = { amd, nvidia, intel, spirv, llvm };

export function listTargets(): CompileTarget[] {
  const tools = new CodeTools();
  return TARGETS.map((row) => {
    const { name, description, family } = row;
    const fix = TOOLCHAINS[family].lack(tools, name);
    return { name, description, device: deviceOf(row), available: fix === undefined, fix };
  });
}
