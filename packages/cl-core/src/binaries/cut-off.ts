import { ELF, formatOf, POCL, PTX, SPIRV } from "./format.ts";

const sizeAt = (view: DataView, at: number) => Number(view.getBigUint64(at, true));

/** After its header come the program's files and then each kernel, all with their sizes in front. */
function poclEnd(view: DataView): number {
  const SLASH = 0x2f;
  const start = [77, 85].find((at) => view.getUint8(at + 12) === SLASH);
  if (start === undefined) return 0;
  let end = start + 8 + sizeAt(view, start);
  for (let kernels = view.getUint32(20, true); kernels > 0; kernels--) end += Math.max(8, sizeAt(view, end));
  return end;
}

/** The table of sections comes last. */
function elfEnd(view: DataView): number {
  return view.getUint8(4) === 2
    ? sizeAt(view, 0x28) + view.getUint16(0x3a, true) * view.getUint16(0x3c, true)
    : view.getUint32(0x20, true) + view.getUint16(0x2e, true) * view.getUint16(0x30, true);
}

const OP = { entryPoint: 15, function: 54, functionEnd: 56 };

/** A module cut between two instructions still parses, and Intel's runtime builds it to a program with no kernels. */
function spirvEnd(view: DataView): number {
  const awaited = new Set<number>();
  let isComplete = false;
  let end = 20;
  for (; end < view.byteLength; end += 4 * Math.max(1, view.getUint16(end + 2, true))) {
    const op = view.getUint16(end, true);
    if (op === OP.entryPoint) awaited.add(view.getUint32(end + 8, true));
    if (op === OP.function) awaited.delete(view.getUint32(end + 8, true));
    if (op === OP.function || op === OP.functionEnd) isComplete = op === OP.functionEnd;
  }
  return isComplete && awaited.size === 0 ? end : Infinity;
}

/** PoCL reads past the end of a binary that is cut off: it crashes or, worse, carries on with what it finds there. */
export function isCutOff(bytes: Uint8Array): boolean {
  const format = formatOf(bytes);
  if (format === PTX) {
    const text = new TextDecoder().decode(bytes).replace(/\/\/.*/g, "");
    return text.split("{").length !== text.split("}").length;
  }
  const endOf = new Map([
    [POCL, poclEnd],
    [ELF, elfEnd],
    [SPIRV, spirvEnd],
  ]).get(format);
  try {
    return (
      bytes.length === 0 || (endOf?.(new DataView(bytes.buffer, bytes.byteOffset, bytes.length)) ?? 0) > bytes.length
    );
  } catch (error) {
    if (error instanceof RangeError) return true;
    throw error;
  }
}
