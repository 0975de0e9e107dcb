import { builtIn } from "./built-ins.ts";

const KEYWORDS = new Set(
  `asm auto break case complex const constant continue default do else enum extern false for generic global goto if
  imaginary inline kernel local main pipe private read_only read_write register restrict return signed sizeof static
  struct switch true typedef typeof uniform union unsigned vec_step void volatile while write_only defined linux unix
  NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF kernel_exec`.split(/\s+/),
);

const TYPES = /^(bool|half|quad|float|double|u?(char|short|int|long|longlong))((2|3|4|8|16)(x\d+)?)?$/;
const TYPEDEFS = /^(size|ptrdiff|u?intptr|sampler|event|clk_event|queue|ndrange|reserve_id|image[123]d\w*)_t$/;
const MACROS =
  /^(_[_A-Z]|(CLK?|cl|cles|FLT|DBL|HALF|FP|M|ATOMIC|POCL|LLVM|CLANG|IMG|memory)_|[SU]?(CHAR|SHRT|INT|LONG)_(MIN|MAX|BIT)$)/;

/** The rest of OpenCL C's library, and what a driver's own may link against. */
const FUNCTIONS =
  /^(all|any|cross|ctz|nan|upsample|shuffle2?|prefetch|printf|mem(cpy|set|move)|wait_group_events)$|^(as|convert|atomic|atom|async_work_group|work_group|sub_group|get|to)_|^(vload|vstore|(read|write)_image)/;

/** No variable may have such a name. */
export const isReserved = (name: string) =>
  KEYWORDS.has(name) || TYPES.test(name) || TYPEDEFS.test(name) || MACROS.test(name);

/** A variable may hide it, but no function or macro may have its name. */
export const isLibraryFunction = (name: string) => !!builtIn(name) || FUNCTIONS.test(name);
