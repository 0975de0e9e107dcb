import { type Hint, type Problem, standardOf } from "./problem.ts";

const VENDORS: [prefix: RegExp, vendor: string][] = [
  [/^-(cl-)?nv-/, "NVIDIA"],
  [/^-(cl-intel-|ze-|gline-tables-only|profiling$|auto-prefetch-level)/, "Intel"],
  [/^-(f(no-)?bin-|save-temps|legacy$|amd|mcpu=gfx|m(no-)?(wavefrontsize64|cumode)|Wf,|Wb,)/, "AMD"],
  [/^-(cl-arm-|fkernel-(vectorizer|unroller))/, "Arm"],
  [/^-(cl-)?qcom-/, "Qualcomm"],
  [/^-cl-auto-vectorize-/, "Apple"],
];

const STANDARD =
  /^-([DI].*|w|Werror|g|cl-(std=.*|single-precision-constant|denorms-are-zero|fp32-correctly-rounded-divide-sqrt|opt-disable|strict-aliasing|uniform-work-group-size|no-subgroup-ifp|mad-enable|no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math|kernel-arg-info))$/;

const REFUSAL =
  /build options?\b|unknown argument|unsupported option|command line argument|invalid value .{1,200} in '-|Clang invocation|CL_INVALID_(BUILD|COMPILER)_OPTIONS/i;
/** Oclgrind takes a `-cl-std` that it lacks, and then trips over its own feature macros. */
const ABOUT_STANDARD = /-cl-std|are set to different values/;

function lackingStandard({ options, device }: Problem): string | undefined {
  const standard = standardOf(options);
  if (!device || standard === undefined || device.languageVersions.includes(standard)) return undefined;
  return `This device has no -cl-std=${standard}. It takes ${device.languageVersions.join(", ")}.`;
}

function describeRefused(option: string): string {
  const vendor = VENDORS.find(([prefix]) => prefix.test(option))?.[1];
  if (vendor)
    return `This driver refuses ${option}, an option of ${vendor}'s. Limit it to that platform, or remove it.`;
  if (!option.startsWith("-"))
    return `This driver takes ${option} for an option, and refuses it. Options start with "-".`;
  const kind = STANDARD.test(option) ? "" : ", which is not a standard OpenCL option";
  return `This driver refuses ${option}${kind}. Remove it, or limit it to a platform that takes it.`;
}

export const refusedOption: Hint = (problem) => {
  const { message, options, placed } = problem;
  if (placed) return undefined;
  if (ABOUT_STANDARD.test(message) && lackingStandard(problem)) return lackingStandard(problem);
  if (!REFUSAL.test(message) || message.includes("(in the build options")) return undefined;
  const flags = options.filter((_, index) => !/^-[DI]$/.test(options[index - 1] ?? ""));
  const quoted = new Set(message.split(/[\s'"]+/));
  const named = flags.filter((flag) => quoted.has(flag) && (flag.startsWith("-") || message.endsWith(flag)));
  // Some drivers do not say which option they refuse.
  const suspects = named.length > 0 ? named : flags.filter((flag) => !STANDARD.test(flag));
  const [first, ...others] = suspects;
  if (first === undefined) return lackingStandard(problem);
  if (named.length > 0 || others.length === 0) return suspects.map(describeRefused).join(" ");
  return `This driver refuses one of ${suspects.join(", ")}, which are not standard OpenCL options. Each can be limited to one platform.`;
};
