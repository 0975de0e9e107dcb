import { optionalIn3, RARE, SINCE_2, SUB_GROUPS } from "./needs.ts";
import { type Builtin, each, functions, named } from "./table.ts";

const ARITHMETIC = {
  add: "adds value to *p",
  sub: "subtracts value from *p",
  min: "stores the lesser of *p and value",
  max: "stores the greater of *p and value",
  and: "does *p &= value",
  or: "does *p |= value",
  xor: "does *p ^= value",
};

const EXTENDED = ["min", "max", "and", "or", "xor"];

/** An operation of OpenCL C 1.x, under its core name and under the name that extensions give it. */
function plainAtomic(operation: string, operands: string[], effect: string): Builtin[] {
  const row = (prefix: string, type: string) => {
    const parameters = [`volatile global ${type} *p`, ...operands.map((operand) => `${type} ${operand}`)];
    return {
      [`${type} ${prefix}_${operation}(${parameters.join(", ")})`]: `Atomically ${effect}, in global or local memory. Returns the old value.`,
    };
  };
  const set = EXTENDED.includes(operation) ? "extended" : "base";
  return [
    ...functions(row("atomic", "int")),
    ...functions(row("atom", "long"), {
      needs: `cl_khr_int64_${set}_atomics; for int, cl_khr_global_int32_${set}_atomics or cl_khr_local_int32_${set}_atomics`,
      ...RARE,
    }),
  ];
}

/** An operation on an atomic type, with the default ordering and as `_explicit`. */
function orderedAtomic(head: string, parameters: string, summary: string, orders = "memory_order order"): Builtin[] {
  return [
    ...functions({ [`${head}(${parameters})`]: summary }, optionalIn3("atomic_order_seq_cst", "atomic_scope_device")),
    ...functions({ [`${head}_explicit(${parameters}, ${orders}, memory_scope scope)`]: summary }, SINCE_2),
  ];
}

const OBJECT = "volatile global atomic_int *p";
const FLAG = "volatile global atomic_flag *flag";
const PROGRAM_SCOPE = optionalIn3("program_scope_global_variables");
const INT64 = "cl_khr_int64_base_atomics and cl_khr_int64_extended_atomics";

const operations = [
  ...each(ARITHMETIC, (operation, effect) => [
    ...plainAtomic(operation, ["value"], effect),
    ...orderedAtomic(
      `int atomic_fetch_${operation}`,
      `${OBJECT}, int value`,
      `Atomically ${effect}. Returns the old value.`,
    ),
  ]),
  ...plainAtomic("inc", [], "adds 1 to *p"),
  ...plainAtomic("dec", [], "subtracts 1 from *p"),
  ...plainAtomic("xchg", ["value"], "stores value"),
  ...plainAtomic("cmpxchg", ["expected", "value"], "stores value if *p equals expected"),
  ...orderedAtomic("int atomic_load", OBJECT, "Atomically reads *p."),
  ...orderedAtomic("void atomic_store", `${OBJECT}, int value`, "Atomically stores value."),
  ...orderedAtomic("int atomic_exchange", `${OBJECT}, int value`, "Atomically stores value. Returns the old value."),
  ...each({ strong: "", weak: " It can fail for no reason, so call it in a loop." }, (strength, caveat) =>
    orderedAtomic(
      `bool atomic_compare_exchange_${strength}`,
      `${OBJECT}, int *expected, int value`,
      `Atomically stores value if *p equals *expected, else copies *p there and returns false.${caveat}`,
      "memory_order success, memory_order failure",
    ),
  ),
  ...orderedAtomic("bool atomic_flag_test_and_set", FLAG, "Atomically sets the flag. Returns whether it was set."),
  ...orderedAtomic("void atomic_flag_clear", FLAG, "Atomically clears the flag."),
  ...functions(
    {
      [`void atomic_init(${OBJECT}, int value)`]: "Gives an atomic object its first value. This store is not atomic.",
      "void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)":
        "Orders this work-item's memory accesses as others in the scope see them.",
    },
    SINCE_2,
  ),
  ...functions({ "ATOMIC_VAR_INIT(value)": "Initializer for an atomic variable at program scope." }, PROGRAM_SCOPE),
  ...named("constant", { ATOMIC_FLAG_INIT: "Initializer for a clear atomic_flag at program scope." }, PROGRAM_SCOPE),
];

const atomicTypes = each(
  {
    "int uint float": SINCE_2,
    "long ulong": { needs: `${SINCE_2.needs}, with ${INT64}` },
    double: { needs: `${SINCE_2.needs}, with cl_khr_fp64, ${INT64}` },
    half: { needs: `${SINCE_2.needs}, with cl_khr_fp16 and cl_ext_float_atomics` },
    "size_t ptrdiff_t intptr_t uintptr_t": { needs: `${SINCE_2.needs}; with 64-bit addresses, also ${INT64}` },
  },
  (names, traits) =>
    names
      .split(" ")
      .flatMap((type) => named("type", { [`atomic_${type}`]: `Holds one ${type} for the atomic functions.` }, traits)),
);

const memoryModel = [
  ...named(
    "type",
    {
      atomic_flag: "An atomic object that is either set or clear.",
      memory_order: "How an atomic operation orders the memory accesses around it.",
      memory_scope: "The work-items among which an atomic operation or fence takes effect.",
    },
    SINCE_2,
  ),
  ...named(
    "constant",
    {
      memory_order_relaxed: "Atomic, but orders no other access.",
      memory_scope_work_item: "Scope of one work-item, only for a fence on image memory.",
      memory_scope_work_group: "Scope of the work-group.",
    },
    SINCE_2,
  ),
  ...named(
    "constant",
    {
      memory_order_acquire: "Later accesses cannot move before this one.",
      memory_order_release: "Earlier accesses cannot move after this one.",
      memory_order_acq_rel: "Both acquire and release.",
    },
    { needs: `${optionalIn3("atomic_order_acq_rel").needs} (a fence needs no feature)` },
  ),
  ...named(
    "constant",
    { memory_order_seq_cst: "Acquire and release, in one order that all work-items in the scope agree on." },
    optionalIn3("atomic_order_seq_cst"),
  ),
  ...named("constant", { memory_scope_sub_group: "Scope of the sub-group." }, SUB_GROUPS),
  ...named("constant", { memory_scope_device: "Scope of the whole device." }, optionalIn3("atomic_scope_device")),
  ...named(
    "constant",
    { memory_scope_all_svm_devices: "Scope of the host and all devices that share virtual memory." },
    optionalIn3("atomic_scope_all_devices"),
  ),
  ...named(
    "constant",
    { memory_scope_all_devices: "The newer name of memory_scope_all_svm_devices." },
    { needs: "OpenCL C 3.0 with __opencl_c_atomic_scope_all_devices" },
  ),
];

export const atomics: Builtin[] = [...operations, ...atomicTypes, ...memoryModel];
