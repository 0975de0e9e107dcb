import { optionalIn3, RARE, SUB_GROUPS } from "./needs.ts";
import { type Builtin, each, functions, type Traits } from "./table.ts";

const BASIC = { add: "Sum", min: "Minimum", max: "Maximum" };
const FURTHER = {
  mul: "Product",
  and: "Bitwise AND",
  or: "Bitwise OR",
  xor: "Bitwise XOR",
  logical_and: "Logical AND",
  logical_or: "Logical OR",
  logical_xor: "Logical XOR",
};
const RANGES = { reduce: "", scan_inclusive: " up to and including this one", scan_exclusive: " before this one" };

const operandOf = (operation: string) => (operation.startsWith("logical") ? "int" : "gentype");

/** The reduction and both scans for each operation. */
function folds(prefix: string, members: string, operations: Record<string, string>, traits: Traits): Builtin[] {
  return each(operations, (operation, result) =>
    each(RANGES, (fold, range) => {
      const type = operandOf(operation);
      const signature = `${type} ${prefix}_${fold}_${operation}(${type} x)`;
      return functions({ [signature]: `${result} of x over ${members}${range}.` }, traits);
    }),
  );
}

/** What work-groups and sub-groups have in common. */
function collectivesOf(prefix: string, group: string, idType: string, traits: Traits): Builtin[] {
  return [
    ...functions(
      {
        [`int ${prefix}_all(int condition)`]: `Whether condition holds for every work-item of the ${group}.`,
        [`int ${prefix}_any(int condition)`]: `Whether condition holds for some work-item of the ${group}.`,
        [`gentype ${prefix}_broadcast(gentype x, ${idType} id)`]: `Gives the whole ${group} the x of its work-item id.`,
      },
      traits,
    ),
    ...folds(prefix, `the ${group}'s work-items`, BASIC, traits),
  ];
}

const extension = (name: string): Traits => ({ needs: `cl_khr_subgroup_${name}` });
const rareExtension = (name: string): Traits => ({ ...extension(name), ...RARE });

const subGroupBasics = functions(
  {
    "uint get_sub_group_id(void)": "This sub-group's index in its work-group.",
    "uint get_sub_group_local_id(void)": "This work-item's index in its sub-group.",
    "uint get_sub_group_size(void)": "The number of work-items in this sub-group.",
    "uint get_max_sub_group_size(void)": "The size of the largest sub-group of the launch.",
    "uint get_num_sub_groups(void)": "The number of sub-groups in this work-group.",
    "uint get_enqueued_num_sub_groups(void)": "The number of sub-groups in a work-group of the launch's full size.",
    "void sub_group_barrier(cl_mem_fence_flags flags)": "Waits for the whole sub-group and orders the memory in flags.",
  },
  SUB_GROUPS,
);

const votes = [
  ...functions(
    {
      "int sub_group_elect(void)": "True in just one active work-item of the sub-group, the lowest.",
      "int sub_group_non_uniform_all(int condition)": "Whether condition holds for every active work-item.",
      "int sub_group_non_uniform_any(int condition)": "Whether condition holds for some active work-item.",
      "int sub_group_non_uniform_all_equal(gentype x)": "Whether all active work-items have the same x.",
    },
    extension("non_uniform_vote"),
  ),
  ...functions(
    {
      "gentype sub_group_non_uniform_broadcast(gentype x, uint id)": "Gives active work-items the x of work-item id.",
      "gentype sub_group_broadcast_first(gentype x)": "Gives active work-items the x of the lowest among them.",
      "uint4 sub_group_ballot(int condition)": "A mask with a 1 for each active work-item where condition holds.",
      "int sub_group_inverse_ballot(uint4 mask)": "Whether this work-item's bit is set in a mask that all share.",
      "int sub_group_ballot_bit_extract(uint4 mask, uint id)": "Whether the bit of work-item id is set.",
      "uint sub_group_ballot_bit_count(uint4 mask)": "Counts the sub-group's set bits.",
      "uint sub_group_ballot_inclusive_scan(uint4 mask)": "Counts the set bits up to and including this work-item's.",
      "uint sub_group_ballot_exclusive_scan(uint4 mask)": "Counts the set bits below this work-item's.",
      "uint sub_group_ballot_find_lsb(uint4 mask)": "The lowest work-item whose bit is set.",
      "uint sub_group_ballot_find_msb(uint4 mask)": "The highest work-item whose bit is set.",
    },
    extension("ballot"),
  ),
  ...each({ eq: "equal to", ge: "at least", gt: "above", le: "at most", lt: "below" }, (relation, words) =>
    functions(
      {
        [`uint4 get_sub_group_${relation}_mask(void)`]: `A mask of the work-items whose index is ${words} this one's.`,
      },
      rareExtension("ballot"),
    ),
  ),
];

const exchanges = [
  ...functions(
    {
      "gentype sub_group_shuffle(gentype x, uint id)":
        "The x of work-item id, which each work-item chooses for itself.",
      "gentype sub_group_shuffle_xor(gentype x, uint mask)": "The x of the work-item at this index XOR mask.",
    },
    extension("shuffle"),
  ),
  ...functions(
    {
      "gentype sub_group_shuffle_up(gentype x, uint delta)": "The x of the work-item at this index minus delta.",
      "gentype sub_group_shuffle_down(gentype x, uint delta)": "The x of the work-item at this index plus delta.",
    },
    extension("shuffle_relative"),
  ),
  ...functions(
    {
      "gentype sub_group_rotate(gentype x, int delta)": "The x of the work-item delta further on, wrapping around.",
      "gentype sub_group_clustered_rotate(gentype x, int delta, uint size)":
        "sub_group_rotate within each cluster of size work-items.",
    },
    extension("rotate"),
  ),
];

const clusteredReductions = each({ ...BASIC, ...FURTHER }, (operation, result) => {
  const type = operandOf(operation);
  return functions(
    {
      [`${type} sub_group_clustered_reduce_${operation}(${type} x, uint size)`]: `${result} of x within each cluster of size work-items, a constant power of 2.`,
    },
    rareExtension("clustered_reduce"),
  );
});

export const collectives: Builtin[] = [
  ...collectivesOf("work_group", "work-group", "size_t", optionalIn3("work_group_collective_functions")),
  ...folds("work_group", "the work-group's work-items", FURTHER, {
    needs: "cl_khr_work_group_uniform_arithmetic",
    ...RARE,
  }),
  ...subGroupBasics,
  ...collectivesOf("sub_group", "sub-group", "uint", SUB_GROUPS),
  ...folds(
    "sub_group_non_uniform",
    "the sub-group's active work-items",
    { ...BASIC, ...FURTHER },
    rareExtension("non_uniform_arithmetic"),
  ),
  ...votes,
  ...exchanges,
  ...clusteredReductions,
];
