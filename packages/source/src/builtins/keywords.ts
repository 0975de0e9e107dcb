import { GENERIC_SPACE, optionalIn3, RARE, SINCE_2 } from "./needs.ts";
import { type Builtin, each, functions, named, type Traits } from "./table.ts";

/** OpenCL's own qualifiers can also be written with two underscores in front. */
const qualifiers = (rows: Record<string, string>, traits?: Traits) =>
  each(rows, (name, summary) => named("qualifier", { [`${name} __${name}`]: summary }, traits));

function attributes(rows: Record<string, string>, traits?: Traits): Builtin[] {
  return each(rows, (usage, summary) => [
    { name: usage.replace(/\(.*/, ""), kind: "qualifier", signature: `__attribute__((${usage}))`, summary, ...traits },
  ]);
}

export const keywords: Builtin[] = [
  ...qualifiers({
    kernel: "Marks a function that the host can launch. It returns void.",
    global: "Address space of buffers, which all work-items share.",
    local: "Address space that one work-group shares while it runs.",
    constant: "Read-only address space that all work-items share. Its size is limited.",
    private: "Address space of one work-item, the default for a function's variables.",
    read_only: "The kernel only reads this image or pipe. This is the default.",
    write_only: "The kernel only writes this image or pipe.",
  }),
  ...qualifiers(
    { read_write: "The kernel reads and writes this image, without a sampler." },
    optionalIn3("read_write_images"),
  ),
  ...qualifiers(
    { generic: "Address space of an unqualified pointer: it can point to global, local or private memory." },
    { ...GENERIC_SPACE, ...RARE },
  ),
  ...named("qualifier", {
    const: "The value cannot be changed through this name.",
    restrict: "Promises that no other pointer reaches the same memory.",
    volatile: "Every access really happens. It does not make accesses atomic.",
  }),
  ...attributes({
    "reqd_work_group_size(x, y, z)": "The only local size that the kernel may be launched with.",
    "work_group_size_hint(x, y, z)": "The local size that the kernel is likely to be launched with.",
    "vec_type_hint(type)": "The type that the kernel mostly computes with, as a hint for vectorizing.",
    "aligned(bytes)": "Sets the least alignment of a type, variable or member.",
    packed: "Lays out a struct without padding.",
  }),
  ...attributes(
    { "endian(host)": "Whether the data pointed to has the host's or the device's byte order." },
    { needs: "a compiler that implements it; clang does not", ...RARE },
  ),
  ...attributes({ "opencl_unroll_hint(n)": "Asks to unroll the loop that follows n times; 1 forbids it." }, SINCE_2),
  ...attributes(
    { nosvm: "Promises that a pointer is not into shared virtual memory." },
    { needs: "OpenCL C 2.0", ...RARE },
  ),
  ...functions(
    {
      "kernel_exec(size, type)": "Short for kernel with work_group_size_hint(size, 1, 1) and vec_type_hint(type).",
      "__kernel_exec(size, type)": "The same as kernel_exec.",
    },
    RARE,
  ),
  ...named("keyword", {
    __attribute__: "Attaches an attribute, in double parentheses, to a declaration or loop.",
    break: "Leaves the innermost loop or switch.",
    case: "Labels where a switch goes for one value.",
    continue: "Goes on to the next turn of the innermost loop.",
    default: "Labels where a switch goes when no case matches.",
    do: "A loop that tests its condition after each turn.",
    else: "Runs when the condition of its if is false.",
    enum: "Declares named integer constants.",
    extern: "Declares something that is defined elsewhere.",
    for: "A loop with a start, a condition and a step.",
    goto: "Jumps to a label in the same function.",
    if: "Runs a statement when a scalar condition is not zero.",
    inline: "Suggests inlining. Write static inline, or the function also needs an external definition.",
    return: "Leaves the function.",
    signed: "Makes an integer type signed.",
    sizeof: "The size of a type or value, in bytes.",
    static: "Keeps a function or program-scope variable to this source.",
    struct: "Declares a type whose members follow each other in memory.",
    switch: "Jumps to the case that matches an integer.",
    typedef: "Gives a type another name.",
    union: "Declares a type whose members share their memory.",
    unsigned: "Makes an integer type unsigned.",
    vec_step: "The number of components in a type or value: 1 for a scalar, and 4 for a vector of 3.",
    while: "A loop that tests its condition before each turn.",
  }),
];
