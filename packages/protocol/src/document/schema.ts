import * as z from "zod";
import { badInput, ClplayError, messageOf } from "../errors.ts";
import { formatBytes, limits } from "../limits.ts";
import { entryOf } from "../records.ts";
import { validate } from "../validate.ts";
import { casesSchema } from "./cases.ts";
import { fileNameProblem, nameUsedAsFolder } from "./file-name.ts";
import { whyNoDocument } from "./other-json.ts";
import {
  bufferSchema,
  defineName,
  definesSchema,
  defineValue,
  deviceHintSchema,
  launchSchema,
  sizesSchema,
  stepsSchema,
} from "./setup.ts";

/** The format of a document that needs no later one. */
export const DOCUMENT_VERSION = 1;
const NEWEST_VERSION = 2;

export const fileNameSchema = z.string().check((context) => {
  const problem = fileNameProblem(context.value);
  if (problem) context.issues.push({ code: "custom", message: problem, input: context.value });
});

export const sourceTextSchema = z
  .string()
  .max(limits.sourceBytes, `a source file is limited to ${formatBytes(limits.sourceBytes)}`);

const fileSchema = z.union(
  [
    sourceTextSchema,
    z
      .looseObject({
        base64: z.base64().optional(),
        path: z.string().min(1).optional(),
        /** Only between the page and the agent: the size of the workspace's file of this name, which stays there. */
        onDisk: z.int().nonnegative().optional(),
      })
      .refine(
        (file) => [file.base64, file.path, file.onDisk].filter((form) => form !== undefined).length === 1,
        "a file has exactly one of base64, path",
      ),
  ],
  { error: ({ input }) => (typeof input === "string" ? undefined : 'expected text, { "base64": … } or { "path": … }') },
);
export type DocumentFile = z.infer<typeof fileSchema>;

const tuneSchema = z.looseObject({
  defines: z.record(defineName, z.array(defineValue).min(1)).optional(),
  local: z.array(sizesSchema).min(1).optional(),
  constraints: z.array(z.string()).optional(),
  /** The launch whose local size is swept, from 0. */
  launch: z.int().nonnegative().optional(),
  budget: z.int().positive().optional(),
  /** Buffers that are no output, and whose content may depend on the configuration. */
  scratch: z.array(z.string()).optional(),
});
export type TuneSpec = z.infer<typeof tuneSchema>;

/** What `clplay capture` knows of the launch, or of the failed build, that a document was made from. */
export const captureSchema = z.looseObject({
  /** Its number among the kernel's launches, from 1. */
  launch: z.int().positive().optional(),
  /** How often the application launched the kernel, and the device's time for all of that. */
  launches: z.int().nonnegative().optional(),
  deviceMs: z.number().nonnegative().optional(),
  notes: z.array(z.string()).optional(),
  log: z.string().optional(),
});

const sizeOf = (file: DocumentFile) => (typeof file === "string" ? file.length : (file.base64?.length ?? 0));

export const documentSchema = z
  .looseObject({
    version: z.literal([DOCUMENT_VERSION, NEWEST_VERSION], "expected the number 1 or 2"),
    main: z.string(),
    /** Of a main file in C# that holds several kernels: the class to build, with its namespace. */
    kernelClass: z.string().optional(),
    /** Files that go before the main one, in order. */
    prelude: z.array(z.string()).optional(),
    files: z.record(fileNameSchema, fileSchema),
    options: z.string().optional(),
    platformOptions: z.record(z.string(), z.string()).optional(),
    defines: definesSchema.optional(),
    device: deviceHintSchema.optional(),
    buffers: z.record(z.string(), bufferSchema).optional(),
    launches: z.array(launchSchema).optional(),
    steps: stepsSchema.optional(),
    tune: tuneSchema.optional(),
    /** What `clplay test` runs. */
    cases: casesSchema.optional(),
    capture: captureSchema.optional(),
  })
  .check(({ value, issues }) => {
    const refuse = (field: string, message: string) =>
      issues.push({ code: "custom", path: [field], message, input: value });
    const names = Object.keys(value.files);
    const folder = nameUsedAsFolder(names);
    if (!Object.hasOwn(value.files, value.main)) refuse("main", `"${value.main}" is not among the files`);
    for (const name of value.prelude ?? []) {
      const file = entryOf(value.files, name);
      if (file === undefined) refuse("prelude", `"${name}" is not among the files`);
      else if (typeof file !== "string" && file.base64 !== undefined) refuse("prelude", `"${name}" is not text`);
    }
    if (folder) refuse("files", `"${folder}" is both a file and a folder`);
    if (names.length > limits.fileCount) refuse("files", `a document is limited to ${limits.fileCount} files`);
    if (Object.values(value.files).reduce((sum, file) => sum + sizeOf(file), 0) > limits.documentBytes) {
      refuse("files", `a document is limited to ${formatBytes(limits.documentBytes)}`);
    }
  });
export type ClDocument = z.infer<typeof documentSchema>;

/** A document that names nothing on disk: the only kind that a link or the socket carries. */
export const embeddedDocumentSchema = documentSchema.check(({ value, issues }) => {
  for (const [name, file] of Object.entries(value.files)) {
    if (typeof file === "string" || file.path === undefined) continue;
    const message = "only a document opened from the command line can name a file by its path";
    issues.push({ code: "custom", path: ["files", name], message, input: file });
  }
});

/** The schema reports every faulty field and string, and a short link can unpack to millions of them. */
function hasTooManyFields(document: unknown): boolean {
  let count = 0;
  const pending = [document];
  while (pending.length > 0 && count <= limits.documentFields) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) continue;
    const isList = Array.isArray(value);
    for (const part of isList ? value : Object.values(value)) {
      if (!isList || typeof part === "string") count++;
      if (typeof part === "object") pending.push(part);
    }
  }
  return count > limits.documentFields;
}

/** Checks a stored value, and refuses one that a later clplay wrote. */
export function checkDocument(value: unknown, subject: string, schema = embeddedDocumentSchema): ClDocument {
  const version = typeof value === "object" && value !== null && "version" in value ? value.version : undefined;
  if (typeof version === "number" && version > NEWEST_VERSION) {
    throw badInput(
      `${subject} has format ${version}, and this clplay reads up to format ${NEWEST_VERSION}. Update clplay to open it.`,
    );
  }
  const mistake = whyNoDocument(value);
  if (mistake) throw badInput(`${subject} ${mistake}`);
  if (hasTooManyFields(value)) {
    throw new ClplayError(
      "limit",
      `${subject} is over the limit of ${limits.documentFields} fields and strings. Put long data in a data file.`,
    );
  }
  return validate(schema, value, subject);
}

export function parseDocument(text: string, subject: string, schema = embeddedDocumentSchema): ClDocument {
  if (text.length > limits.documentBytes) {
    throw new ClplayError(
      "limit",
      `${subject} is over the limit of ${formatBytes(limits.documentBytes)} for a document.`,
    );
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw badInput(`${subject} is not JSON: ${messageOf(error)}`);
  }
  return checkDocument(value, subject, schema);
}

export const documentOf = (main: string, source: DocumentFile): ClDocument => ({
  version: DOCUMENT_VERSION,
  main,
  files: { [main]: source },
});

export const textFilesOf = (document: Pick<ClDocument, "files">): Record<string, string> =>
  Object.fromEntries(
    Object.entries(document.files).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
