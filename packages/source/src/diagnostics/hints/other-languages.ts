import type { Hint } from "./problem.ts";

/** Each language's words, with what OpenCL C has in their place. */
const WORDS: Record<string, Record<string, string>> = {
  CUDA: {
    __global__: "kernel, and global on each pointer argument",
    __device__: "a plain function",
    __host__: "a plain function",
    __forceinline__: "static inline",
    __shared__: "local",
    __constant__: "constant",
    threadIdx: "get_local_id(0)",
    blockIdx: "get_group_id(0)",
    blockDim: "get_local_size(0)",
    gridDim: "get_num_groups(0)",
    __syncthreads: "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
    __threadfence: "mem_fence(CLK_GLOBAL_MEM_FENCE)",
    atomicAdd: "atomic_add",
    atomicSub: "atomic_sub",
    atomicMin: "atomic_min",
    atomicMax: "atomic_max",
    atomicExch: "atomic_xchg",
    atomicCAS: "atomic_cmpxchg",
    make_float2: "(float2)(x, y)",
    make_float3: "(float3)(x, y, z)",
    make_float4: "(float4)(x, y, z, w)",
  },
  GLSL: {
    gl_GlobalInvocationID: "get_global_id(0)",
    gl_LocalInvocationID: "get_local_id(0)",
    gl_WorkGroupID: "get_group_id(0)",
    vec2: "float2",
    vec3: "float3",
    vec4: "float4",
  },
  HLSL: { RWStructuredBuffer: "a global pointer", StructuredBuffer: "a global const pointer", groupshared: "local" },
  Metal: { threadgroup: "local", threadgroup_barrier: "barrier(CLK_LOCAL_MEM_FENCE)" },
  "C++": { template: "a macro or a function for each type", class: "struct", nullptr: "0", constexpr: "const" },
  "C's library": {
    malloc: "an array of fixed size, or a buffer argument",
    int8_t: "char",
    uint8_t: "uchar",
    int16_t: "short",
    uint16_t: "ushort",
    int32_t: "int",
    uint32_t: "uint",
    int64_t: "long",
    uint64_t: "ulong",
  },
};

const FLOAT_FUNCTION =
  /^(a?(?:sin|cos|tan)h?|atan2|exp2?|log(?:2|10)?|pow|r?sqrt|cbrt|fabs|fm(?:in|ax|od|a)|floor|ceil|round|trunc|hypot|erf)f$/;

export const otherLanguage: Hint = ({ message, unknownName, token, before }) => {
  if (token === "version" && before.trim() === "#") return "#version starts a GLSL shader, which is not OpenCL C.";
  if (/^(using|namespace)$/.test(unknownName)) return `${unknownName} belongs to C++. OpenCL C has no namespaces.`;
  const overloaded = FLOAT_FUNCTION.exec(unknownName)?.[1];
  if (overloaded) return `${unknownName} belongs to C's library. In OpenCL C, ${overloaded} takes every floating type.`;
  // After a word that it does not know, the compiler can go on to complain of the syntax alone.
  const word = unknownName || (/^expected/i.test(message) && /^__\w+__$/.test(token) ? token : "");
  const [language, words] = Object.entries(WORDS).find(([, known]) => Object.hasOwn(known, word)) ?? [];
  return words && `${word} belongs to ${language}. In OpenCL C, use ${words[word]}.`;
};
