import { getSystemErrorName } from "node:util";
import koffi from "koffi";

const libc = koffi.load(null);

/** A function of the C library that throws where it fails. */
export function systemCall(prototype: string): (...args: unknown[]) => number {
  const call = libc.func(prototype);
  return (...args) => {
    const result = Number(call(...args));
    if (result < 0) throw new Error(`${/(\w+)\(/.exec(prototype)?.[1]} failed: ${getSystemErrorName(-koffi.errno())}`);
    return result;
  };
}

const prctl = systemCall("int prctl(int option, long value, long, long, long)");

export const setProcessOption = (option: number, value: number) => prctl(option, value, 0, 0, 0);
