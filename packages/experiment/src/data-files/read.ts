import type { DataFormat, Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import type { Content } from "../data/index.ts";
import { readCsv } from "./csv.ts";
import type { DataFile, DataTarget } from "./data-file.ts";
import { formatByName, splitArrayName } from "./names.ts";
import { npyLayout, readNpy } from "./npy.ts";
import { arrayOf } from "./npz.ts";
import { pngLayout, readPng } from "./png.ts";
import { readRaw, refuseOtherFormats } from "./raw.ts";

/** As `init` and `expect` name a file. */
export interface DataReference {
  file: string;
  format?: DataFormat;
}

export const formatOf = ({ file, format }: DataReference) => format ?? formatByName(splitArrayName(file).file);

const worked = new WeakMap<DataFile, Map<string, unknown>>();

/** A file is asked for to propose a launch, to plan it, and by each job of a sweep. It is parsed once. */
function once<Result>(data: DataFile, question: unknown[], work: () => Result): Result {
  const answers = worked.get(data) ?? new Map<string, unknown>();
  const key = JSON.stringify(question);
  if (!answers.has(key)) worked.set(data, answers.set(key, work()));
  return answers.get(key) as Result;
}

function contentOf(data: DataFile, reference: DataReference): DataFile {
  const { array } = splitArrayName(reference.file);
  if (formatOf(reference) === "npy") return once(data, ["array", array], () => arrayOf(data, array));
  if (array !== undefined) throw badInput(`it names an array, so its format cannot be ${reference.format}`);
  return data;
}

/** A data file as the content of a buffer. Errors are clauses about "it", the file. */
export function readDataFile(data: DataFile, reference: DataReference, target: DataTarget): Content {
  const { layout } = target;
  const [file, format] = [contentOf(data, reference), formatOf(reference)];
  return once(file, [reference.format, format, target], () => {
    if (format === "npy") return readNpy(file, target);
    if (format === "csv") return readCsv(file, target);
    if (format === "png") return readPng(file, target);
    if (!reference.format) refuseOtherFormats(file, layout);
    return readRaw(file, layout);
  });
}

/** The type that the file itself gives its values. Raw bytes have none, and need none. */
export function layoutOfDataFile(data: DataFile, reference: DataReference): Layout | undefined {
  const [file, format] = [contentOf(data, reference), formatOf(reference)];
  if (format === "csv")
    throw badInput('text does not say what type a void pointer takes. Give the buffer a "type", or use an .npy');
  return format === "npy" ? npyLayout(file) : format === "png" ? pngLayout(file) : undefined;
}
