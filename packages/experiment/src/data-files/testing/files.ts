import { readFileSync } from "node:fs";
import { builtinLayout, Elements } from "../../data/index.ts";
import { fileOfBytes, readDataFile, writeDataFile } from "../index.ts";

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const flat = (elements) => Array.from({ length: elements.length }, (_, at) => elements.get(at));

export const structOf = (fields) => ({
  type: "Record",
  size: Object.keys(fields).length * 8,
  slots: Object.entries(fields).map(([path, scalar], at) => ({ path, scalar, offset: at * 8 })),
});

/** Fills in two pieces, as a large buffer is filled in many. */
export function read(file, format, type, target = {}) {
  const layout = typeof type === "string" ? builtinLayout(type) : type;
  const reference = typeof format === "string" ? { file: "data", format } : format;
  const { count, shape, fill } = readDataFile(fileOfBytes(Buffer.from(file)), reference, { layout, ...target });
  const elements = new Elements(layout, new Uint8Array(count * layout.size));
  const half = Math.floor(count / 2);
  fill(elements.bytes.subarray(half * layout.size), half);
  fill(elements.bytes.subarray(0, half * layout.size), 0);
  return { values: flat(elements), shape };
}

export async function write(format, { layout, bytes }, info = {}) {
  const buffer = { layout, count: bytes.length / layout.size, stats: { min: 0, max: 1 }, ...info };
  const piece = (first, count) => bytes.subarray(first * layout.size, (first + count) * layout.size);
  const pieces = [];
  for await (const part of writeDataFile(format, buffer, piece)) pieces.push(Buffer.from(part));
  return Buffer.concat(pieces);
}

export function npy(descr, shape, data, order = "False") {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"), Buffer.from(data.buffer)]);
}
