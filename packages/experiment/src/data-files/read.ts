import type { DataFormat } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { extensionOf } from "@clplay/protocol/paths";
import type { Content } from "../data/index.ts";
import { readCsv } from "./csv.ts";
import { readNpy } from "./npy.ts";
import { type PixelTarget, readPng } from "./png.ts";

const FORMATS = new Map<string, DataFormat>([
  ["npy", "npy"],
  ["csv", "csv"],
  ["tsv", "csv"],
  ["txt", "csv"],
  ["png", "png"],
]);

export const formatByName = (name: string): DataFormat => FORMATS.get(extensionOf(name)) ?? "raw";

/** A data file as the content of a buffer. Errors are clauses about "it", the file. */
export function readDataFile(bytes: Uint8Array, format: DataFormat, target: PixelTarget): Content {
  const { layout } = target;
  if (format === "npy") return readNpy(bytes, layout);
  if (format === "csv") return readCsv(bytes, layout);
  if (format === "png") return readPng(bytes, target);
  if (bytes.length % layout.size !== 0)
    throw badInput(
      `its ${bytes.length} bytes are not whole elements of ${layout.type}, which takes ${layout.size} each`,
    );
  return {
    count: bytes.length / layout.size,
    fill: (out, first) => out.set(bytes.subarray(first * layout.size, first * layout.size + out.length)),
  };
}
