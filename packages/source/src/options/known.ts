export interface OptionHelp {
  flag: string;
  summary: string;
  /** The OpenCL version that brought it. */
  since?: string;
}

export const standardOptions: OptionHelp[] = [
  { flag: "-cl-mad-enable", summary: "Lets a * b + c become one faster, less exact operation." },
  { flag: "-cl-no-signed-zeros", summary: "Lets the compiler treat -0.0 and +0.0 as the same." },
  { flag: "-cl-finite-math-only", summary: "Assumes that no value is NaN or infinite." },
  {
    flag: "-cl-unsafe-math-optimizations",
    summary: "Allows rewrites that break IEEE 754; implies -cl-mad-enable and -cl-no-signed-zeros.",
  },
  { flag: "-cl-fast-relaxed-math", summary: "All of the above, and less exact built-in functions." },
  { flag: "-cl-denorms-are-zero", summary: "Lets the device flush denormal numbers to zero." },
  { flag: "-cl-single-precision-constant", summary: "Reads 1.0 as a float, not a double." },
  {
    flag: "-cl-fp32-correctly-rounded-divide-sqrt",
    summary: "Rounds float division and sqrt exactly, where the device can.",
    since: "1.2",
  },
  { flag: "-cl-opt-disable", summary: "Turns all optimisation off." },
  {
    flag: "-cl-uniform-work-group-size",
    summary: "Promises that the local size divides the global size.",
    since: "2.0",
  },
  { flag: "-cl-no-subgroup-ifp", summary: "Says that sub-groups need no independent forward progress.", since: "2.1" },
  { flag: "-cl-kernel-arg-info", summary: "Keeps argument names and types. clplay always adds it.", since: "1.2" },
  { flag: "-w", summary: "Hides all warnings." },
  { flag: "-Werror", summary: "Makes every warning an error." },
  { flag: "-g", summary: "Adds debugging information.", since: "2.0" },
];

const standardFlags = new Set(standardOptions.map(({ flag }) => flag));
const LANGUAGE = /^-cl-std=(CL|cl)(\d\.\d|C\+\+(1\.0|2021)?)$/;
const WARNING = /^-W(error=|no-error=)?[a-z][a-z0-9-]+$/;
const VENDOR =
  /^(-O[0-3s]|-nv-line-info|-cl-strict-aliasing|-cl-nv-(verbose|(maxrregcount|opt-level)=\d+)|-cl-intel-(greater-than-4GB-buffer-required|(128|256)-GRF-per-thread))$/;

/** Whether any clang understands the flag and does nothing with it but compile. */
export const isHarmlessForClang = (flag: string) =>
  standardFlags.has(flag) || LANGUAGE.test(flag) || WARNING.test(flag);

/** Flags outside this list can load plug-ins or write files. */
export const isKnownFlag = (flag: string) => isHarmlessForClang(flag) || VENDOR.test(flag);
