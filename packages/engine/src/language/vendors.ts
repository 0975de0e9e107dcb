import type { Device } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import { directivesIn } from "@clplay/source/lexer";
import type { Unit } from "./unit.ts";

const UNKNOWN_NAME =
  /(?:undeclared (?:identifier|function)|unknown (?:type name|builtin)|implicit declaration of function) '(\w+)'/i;
/** Intrinsics and predefined macros. Other names with two underscores are more often CUDA's, or slips. */
const COMPILERS_OWN = /^(__(builtin|nvvm|nv|ockl|ocml|spirv)_|__[A-Z]|_cl_|POCL_|CL_DEVICE_|CL_VERSION_|FP_FAST_FMA)/;
const VENDORS_MACRO = /^(?:__(?!OPENCL_|opencl_c_|IMAGE_SUPPORT|ENDIAN_LITTLE|FAST_RELAXED)\w|POCL_)/;
const HALF = /\bhalf\d*\b.* is not allowed/;
const TARGET = /(is not supported|is not valid) (on|for) (this|the current) target/;

const asksForVendor = (source: string) =>
  [...directivesIn(source)].some(
    ({ name, operands }) => /^(el)?if/.test(name) && operands.some(({ text }) => VENDORS_MACRO.test(text)),
  );

/** An extension `cl_amd_…` brings names such as `amd_bfe`, `CLK_…_AMD` and `…_amd`. */
function isFromVendor(name: string, { extensions }: Device): boolean {
  const words = name.toLowerCase().split("_");
  const vendors = extensions.map((extension) => extension.split("_")[1]);
  return words.length > 1 && [words[0], words.at(-1)].some((word) => vendors.includes(word));
}

/** The device can be newer than this clang. */
function isStandardOnDevice(name: string, { extensions }: Device): boolean {
  const builtin = builtins.get(name);
  const needed = builtin?.needs?.match(/\bcl_\w+/g) ?? [];
  return builtin !== undefined && (!builtin.needs || needed.some((extension) => extensions.includes(extension)));
}

/** Whether an error may only come from what clang does not know of the device's compiler. */
export function driverMayAccept(code: string, message: string, { device, files }: Unit): boolean {
  const name = UNKNOWN_NAME.exec(message)?.[1];
  if (name) return COMPILERS_OWN.test(name) || isFromVendor(name, device) || isStandardOnDevice(name, device);
  // Without the vendor's macros, clang may be in a branch that the driver never reads.
  if (code === "pp_hash_error") return [...files.values()].some(asksForVendor);
  // Some drivers need no pragma for half.
  if (HALF.test(message)) return device.extensions.includes("cl_khr_fp16");
  return code.startsWith("asm_") || TARGET.test(message);
}
