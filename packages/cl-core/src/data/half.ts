import { getFloat16 } from "@petamoriken/float16";

let table: Float32Array | undefined;

function allHalves(): Float32Array {
  const view = new DataView(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).buffer);
  return Float32Array.from({ length: 2 ** 16 }, (_, bits) => getFloat16(view, 2 * bits, true));
}

/** By table, which is many times faster than decoding each value. */
export function halfOf(bits: number): number {
  table ??= allHalves();
  return table[bits] as number;
}
