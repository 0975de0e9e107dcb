/**
 * Which types `T` stands for: any number, an integer, one of 32 bits, a float or a double, or a float alone.
 * A signature lists the parameters and then the result. `*` marks a pointer, and `M` is an integer as wide as `T`.
 */
export type Family = "number" | "integer" | "int32" | "real" | "float";

export interface BuiltIn {
  name: string;
  family: Family;
  parameters: string[];
  result: string;
  /** It asks about the work-item, or acts on the others. No body in C# can stand for it. */
  role?: "query" | "action";
}

const FAST = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan";
const fast = (names: string) => names.replace(/\w+/g, "native_$& half_$&");

const TABLE: [Family, signature: string, names: string, BuiltIn["role"]?][] = [
  ["int32", "uint size_t", "get_global_id get_local_id get_group_id get_global_offset", "query"],
  ["int32", "uint size_t", "get_global_size get_local_size get_num_groups", "query"],
  ["int32", "size_t", "get_work_dim", "query"],
  ["int32", "uint void", "barrier mem_fence read_mem_fence write_mem_fence", "action"],
  ["int32", "*T T", "atomic_inc atomic_dec", "action"],
  ["int32", "*T T T", "atomic_add atomic_sub atomic_xchg atomic_min atomic_max", "action"],
  ["int32", "*T T T", "atomic_and atomic_or atomic_xor", "action"],
  ["int32", "*T T T T", "atomic_cmpxchg", "action"],
  ["real", "T T", "acos acosh acospi asin asinh asinpi atan atanh atanpi cos cosh cospi sin sinh sinpi tan tanh tanpi"],
  ["real", "T T", "cbrt erf erfc exp exp2 exp10 expm1 lgamma log log2 log10 log1p logb rsqrt sqrt tgamma"],
  ["real", "T T", "ceil fabs floor rint round trunc degrees radians sign length normalize"],
  ["real", "T T T", "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder"],
  ["real", "T T T", "step dot distance"],
  ["real", "T T T T", "fma mad mix smoothstep"],
  ["real", "T int T", "ldexp pown rootn"],
  ["real", "T int", "ilogb"],
  ["real", "T *T T", "fract modf sincos"],
  ["real", "T *int T", "frexp lgamma_r"],
  ["real", "T T *int T", "remquo"],
  ["real", "T bool", "isfinite isinf isnan isnormal signbit"],
  ["real", "T T bool", "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater"],
  ["real", "T T bool", "isordered isunordered"],
  ["float", "T T", `${fast(FAST)} fast_length fast_normalize`],
  ["float", "T T T", `${fast("divide powr")} fast_distance`],
  ["number", "T T", "abs"],
  ["number", "T T T", "min max"],
  ["number", "T T T T", "clamp bitselect"],
  ["number", "T T M T", "select"],
  ["integer", "T T", "clz popcount"],
  ["integer", "T T T", "abs_diff add_sat sub_sat hadd rhadd mul_hi rotate"],
  ["integer", "T T T T", "mad_hi mad_sat"],
  ["int32", "T T T", "mul24"],
  ["int32", "T T T T", "mad24"],
];

const BUILT_INS = new Map<string, BuiltIn>();
for (const [family, signature, names, role] of TABLE) {
  const parameters = signature.split(" ");
  const result = parameters.pop() ?? "";
  for (const name of names.split(" ")) BUILT_INS.set(name, { name, family, parameters, result, role });
}

const CONVERSION =
  /^(?:as_(u?(?:char|short|int|long)|float|double)|convert_(?:(u?(?:char|short|int|long))(?:_sat)?|(float|double))(?:_rt[ezpn])?)$/;

export function builtIn(name: string): BuiltIn | undefined {
  const result = CONVERSION.exec(name)?.findLast((group) => group);
  if (result) return { name, family: "number", parameters: ["T"], result: `cl:${result}` };
  // OpenCL 1.0 spelled the atomic functions so, as an extension.
  return BUILT_INS.get(name.replace(/^atom_/, "atomic_"));
}
