/** Enough independent chains to fill the pipelines of a processor's core. */
export const CHAINS = 12;
export const UNROLLED = 8;
/** Each work-item reads from so many places in turn, since one stream of reads leaves a core waiting. */
export const STREAMS = 4;

const times = (count: number, text: (at: number) => string) => Array.from({ length: count }, (_, at) => text(at));

/** With no lap it does nothing. The store never happens, and keeps the compiler from removing the work. */
const arithmetic = (scalar: string, width: number) => {
  const type = `${scalar}${width > 1 ? width : ""}`;
  const lap = times(CHAINS, (at) => `x${at} = x${at} * a + b;`).join(" ");
  return `
kernel void in_${scalar}(global ${type} *out, uint laps, uint seed) {
  ${type} a = (${scalar})seed / (seed + 1), b = 1 - a, x = (${scalar})get_global_id(0);
  ${type} ${times(CHAINS, (at) => `x${at} = x + ${at}`).join(", ")};
  for (uint lap = 0; lap < laps; lap++) { ${times(UNROLLED, () => lap).join("\n")} }
  x = ${times(CHAINS, (at) => `x${at}`).join(" + ")};
  if (${width > 1 ? "any" : ""}(x < -1)) *out = x;
}`;
};

export const peakKernels = (widths: { read: number; float: number; double: number }) => `
#pragma OPENCL FP_CONTRACT ON
/* Reads \`laps\` vectors from each stream, over and over the first \`stream\` of each. */
kernel void read(global float${widths.read} *data, uint laps, uint stream) {
  float${widths.read} ${times(STREAMS, (at) => `x${at} = 0`).join(", ")};
  uint size = get_local_size(0), first = get_group_id(0) * laps * size + get_local_id(0);
  for (uint lap = 0; lap < laps; lap++) {
    uint at = (first + lap * size) & (stream - 1);
    ${times(STREAMS, (at) => `x${at} += data[at + ${at} * stream];`).join(" ")}
  }
  x0 = ${times(STREAMS, (at) => `x${at}`).join(" + ")};
  if (any(x0 < 0)) *data = x0;
}
${arithmetic("float", widths.float)}
${widths.double ? `#pragma OPENCL EXTENSION cl_khr_fp64 : enable${arithmetic("double", widths.double)}` : ""}`;
