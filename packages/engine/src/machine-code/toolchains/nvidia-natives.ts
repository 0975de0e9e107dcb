const LOG2_E = "0x1.715476p0f";
const LOG2_10 = "0x1.a934fp1f";

const NATIVES = {
  sin: "__nvvm_sin_approx_f(x)",
  cos: "__nvvm_cos_approx_f(x)",
  tan: "__nvvm_div_approx_f(__nvvm_sin_approx_f(x), __nvvm_cos_approx_f(x))",
  exp2: "__nvvm_ex2_approx_f(x)",
  exp: `__nvvm_ex2_approx_f(x * ${LOG2_E})`,
  exp10: `__nvvm_ex2_approx_f(x * ${LOG2_10})`,
  log2: "__nvvm_lg2_approx_f(x)",
  log: `__nvvm_lg2_approx_f(x) * (1 / ${LOG2_E})`,
  log10: `__nvvm_lg2_approx_f(x) * (1 / ${LOG2_10})`,
  powr: "__nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x))",
};

/** With no debugging information of their own, their instructions count for the line that calls them. */
const HEAD = "static __attribute__((overloadable, always_inline, nodebug, unused))";

function overloadsOf(name: string, formula: string): string[] {
  const own = `__native_${name}`;
  const names = /\by\b/.test(formula) ? ["x", "y"] : ["x"];
  const define = (type: string, body: string) =>
    `${HEAD} ${type} ${own}(${names.map((each) => `${type} ${each}`)}) { ${body} }`;
  const byLane = (width: number) =>
    `for (int i = 0; i < ${width}; i++) x[i] = ${own}(${names.map((each) => `${each}[i]`)}); return x;`;
  return [
    define("float", `return ${formula};`),
    ...[2, 3, 4, 8, 16].map((width) => define(`float${width}`, byLane(width))),
    `#define native_${name} ${own}`,
  ].map((line) => line.replace(/\b[xyi]\b/g, "__$&"));
}

/** libclc leaves these to a C library, which a GPU lacks, and clang then gives up. PTX has an instruction for each. */
export const NATIVES_HEADER = `${Object.entries(NATIVES)
  .flatMap(([name, formula]) => overloadsOf(name, formula))
  .join("\n")}\n`;
