import type { Hint, Problem } from "./problem.ts";

const NAMES: [names: RegExp, extension: string][] = [
  [/^(convert_|as_)?double(2|3|4|8|16)?(_|$)/, "cl_khr_fp64"],
  [/^(convert_|as_)?half(2|3|4|8|16)?(_rt[enpz])?$|^(read|write)_imageh$/, "cl_khr_fp16"],
  [/^intel_sub_group_/, "cl_intel_subgroups"],
  [/^sub_group_shuffle(_xor)?$/, "cl_khr_subgroup_shuffle"],
  [/^sub_group_shuffle_(up|down)$/, "cl_khr_subgroup_shuffle_relative"],
  [/^sub_group_(inverse_)?ballot/, "cl_khr_subgroup_ballot"],
  [/^sub_group_clustered_/, "cl_khr_subgroup_clustered_reduce"],
  [/^amd_(bitalign|bytealign|lerp|pack|unpack\d|sad(4|hi)?)$/, "cl_amd_media_ops"],
  [/^amd_(bfe|bfm|max3|min3|median3|m?qsad|msad|sad[dw])$/, "cl_amd_media_ops2"],
  [/^dot_(acc_sat|4x8packed)/, "cl_khr_integer_dot_product"],
  [/^(bitfield_(insert|extract_(un)?signed)|bit_reverse)$/, "cl_khr_extended_bit_ops"],
];

const WITHOUT = new Map([
  ["cl_khr_fp64", "This device has no double precision (cl_khr_fp64). Use float, and write constants as 1.0f."],
  [
    "cl_khr_fp16",
    "This device has no half arithmetic (cl_khr_fp16). Compute in float, and reach half buffers with vload_half and vstore_half.",
  ],
]);

function neededBy({ message, unknownName }: Problem): string | undefined {
  if (/ of type '[^']{0,40}\bhalf' is not allowed|'half' is not allowed/.test(message)) return "cl_khr_fp16";
  const named = /(?:requires|OpenCL extension|needs) '?(cl_\w+)/i.exec(message)?.[1];
  return named ?? NAMES.find(([names]) => names.test(unknownName))?.[1];
}

export const missingExtension: Hint = (problem) => {
  const { device, message } = problem;
  const extension = neededBy(problem);
  if (!device || !extension) return undefined;
  if (!device.extensions.includes(extension)) {
    return (
      WITHOUT.get(extension) ?? `This device lacks ${extension}. Put the code that needs it under #ifdef ${extension}.`
    );
  }
  if (message.includes("ignoring")) return undefined;
  return `This device has ${extension}. Turn it on first: #pragma OPENCL EXTENSION ${extension} : enable`;
};
