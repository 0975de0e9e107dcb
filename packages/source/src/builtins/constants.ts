import { FP16, FP64, IMAGES, RARE, SINCE_2, SINCE_3 } from "./needs.ts";
import { type Builtin, each, named, type Traits } from "./table.ts";

const constants = (rows: Record<string, string>, traits?: Traits) => named("constant", rows, traits);

const NUMBERS = {
  E: "e",
  LOG2E: "log2(e)",
  LOG10E: "log10(e)",
  LN2: "log(2)",
  LN10: "log(10)",
  PI: "π",
  PI_2: "π / 2",
  PI_4: "π / 4",
  "1_PI": "1 / π",
  "2_PI": "2 / π",
  "2_SQRTPI": "2 / sqrt(π)",
  SQRT2: "sqrt(2)",
  SQRT1_2: "1 / sqrt(2)",
};

function floatingPoint(type: string, prefix: string, suffix: string, traits: Traits = {}): Builtin[] {
  return [
    ...each(NUMBERS, (name, value) => constants({ [`M_${name}${suffix}`]: `${value} as a ${type}.` }, traits)),
    ...constants(
      {
        [`${prefix}_MAX`]: `The largest finite ${type}.`,
        [`${prefix}_MIN`]: `The smallest positive normal ${type}. The most negative one is -${prefix}_MAX.`,
        [`${prefix}_EPSILON`]: `The gap between 1 and the next ${type}.`,
      },
      traits,
    ),
    ...constants(
      {
        [`${prefix}_DIG`]: `The number of decimal digits that a ${type} always keeps.`,
        [`${prefix}_MANT_DIG`]: `The number of bits of precision in a ${type}.`,
        [`${prefix}_MAX_EXP`]: `One more than the largest binary exponent of a ${type}.`,
        [`${prefix}_MIN_EXP`]: `One more than the smallest binary exponent of a normal ${type}.`,
        [`${prefix}_MAX_10_EXP`]: `The exponent of the largest power of 10 that a ${type} holds.`,
        [`${prefix}_MIN_10_EXP`]: `The exponent of the smallest power of 10 that is a normal ${type}.`,
      },
      { ...traits, ...RARE },
    ),
  ];
}

const limits = [
  ...floatingPoint("float", "FLT", "_F"),
  ...floatingPoint("double", "DBL", "", FP64),
  ...floatingPoint("half", "HALF", "_H", FP16),
  ...each({ CHAR: "char", SHRT: "short", INT: "int", LONG: "long" }, (prefix, type) =>
    constants({
      [`${prefix}_MIN`]: `The most negative ${type}.`,
      [`${prefix}_MAX`]: `The largest ${type}.`,
      [`U${prefix}_MAX`]: `The largest u${type}.`,
    }),
  ),
  ...constants({
    true: "The bool that converts to 1.",
    false: "The bool that converts to 0.",
    "INFINITY HUGE_VALF": "Positive infinity as a float.",
    NAN: "A quiet NaN as a float.",
    MAXFLOAT: "The largest finite float.",
    CHAR_BIT: "The number of bits in a char: 8.",
  }),
  ...constants(
    {
      SCHAR_MIN: "The same as CHAR_MIN.",
      SCHAR_MAX: "The same as CHAR_MAX.",
      FLT_RADIX: "The base of a float's exponent: 2.",
      FP_ILOGB0: "What ilogb returns for zero.",
      FP_ILOGBNAN: "What ilogb returns for NaN.",
    },
    RARE,
  ),
  ...constants({ HALF_RADIX: "The base of a half's exponent: 2." }, { ...FP16, ...RARE }),
  ...constants({ HUGE_VAL: "Positive infinity as a double." }, FP64),
  ...constants({ NULL: "The null pointer. Many compilers for 1.2 have it too." }, SINCE_2),
];

const environment = [
  ...constants({
    __FILE__: "The name that the compiler has for this file.",
    __LINE__: "The number of this line.",
    __func__: "The name of this function.",
    __OPENCL_VERSION__: "The device's OpenCL version, such as 120 or 300.",
    __OPENCL_C_VERSION__: "The language version of this build, such as 120. -cl-std chooses it.",
    "CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2": "A version number to compare __OPENCL_C_VERSION__ with.",
  }),
  ...constants({ CL_VERSION_2_0: "200, to compare __OPENCL_C_VERSION__ with." }, SINCE_2),
  ...constants({ CL_VERSION_3_0: "300, to compare __OPENCL_C_VERSION__ with." }, SINCE_3),
  ...constants({ __IMAGE_SUPPORT__: "Defined as 1 where the device has images." }, IMAGES),
  ...each(
    {
      __ENDIAN_LITTLE__: "a little-endian device",
      __EMBEDDED_PROFILE__: "a device of the embedded profile",
      __FAST_RELAXED_MATH__: "the option -cl-fast-relaxed-math",
      FP_FAST_FMAF: "a fast fma for float",
      FP_FAST_FMA: "a fast fma for double",
      FP_FAST_FMA_HALF: "a fast fma for half",
    },
    (name, needs) => constants({ [name]: `Defined only with ${needs}. Test it with #ifdef.` }, { needs, ...RARE }),
  ),
];

const FEATURES = {
  "3d_image_writes": "writing to 3D images",
  atomic_order_acq_rel: "atomics with acquire and release ordering",
  atomic_order_seq_cst: "sequentially consistent atomics",
  atomic_scope_device: "atomics across the device",
  atomic_scope_all_devices: "atomics across devices that share virtual memory",
  device_enqueue: "launching kernels from a kernel",
  fp64: "the double type",
  generic_address_space: "the generic address space",
  images: "images",
  int64: "64-bit integers",
  pipes: "pipes",
  program_scope_global_variables: "global variables at program scope",
  read_write_images: "read_write images",
  subgroups: "sub-groups",
  work_group_collective_functions: "work-group votes, broadcasts, reductions and scans",
};

const features = each(FEATURES, (feature, meaning) =>
  constants(
    { [`__opencl_c_${feature}`]: `Defined where the device supports ${meaning}.` },
    { needs: "OpenCL C 3.0 with this feature", ...RARE },
  ),
);

export const predefined: Builtin[] = [...limits, ...environment, ...features];
