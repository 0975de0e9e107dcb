import * as z from "zod";
import { documentSchema, embeddedDocumentSchema, fileNameSchema, sourceTextSchema } from "../document/schema.ts";
import { method, nothing } from "./method.ts";

const workspaceSchema = z.object({
  id: z.string(),
  /** What the user named, made absolute. */
  path: z.string().optional(),
  /** The document's text files that stand for files on disk. */
  files: z.array(z.string()),
  /** Where a `.clplay.json` file was named: its name and its text. */
  documentFile: z.object({ name: z.string(), text: z.string() }).optional(),
});

/** `--options`, `-D` and, by the names that its files have in the document, `--prelude`. */
const overridesSchema = z.object({
  options: documentSchema.shape.options,
  defines: documentSchema.shape.defines,
  prelude: documentSchema.shape.prelude,
});

/** Something that the user named on the command line. */
export const openingSchema = z.object({
  id: z.string(),
  name: z.string(),
  document: embeddedDocumentSchema,
  fromLink: z.boolean(),
  overrides: overridesSchema.optional(),
  workspace: workspaceSchema.optional(),
});
export type Opening = z.infer<typeof openingSchema>;

const openingName = openingSchema.pick({ id: true, name: true });

export const openRequestSchema = z.object({
  /** An absolute path. Only a client with no `Origin` may give one: the page cannot widen what it may touch. */
  path: z.string().optional(),
  includeFolders: z.array(z.string()).optional(),
  /** Absolute paths, which count only beside `path`. */
  prelude: z.array(z.string()).optional(),
  document: embeddedDocumentSchema.optional(),
  fromLink: z.boolean().optional(),
  overrides: overridesSchema.optional(),
});
export type OpenRequest = z.infer<typeof openRequestSchema>;

const workspace = z.string();

/** Its `id` opens it. The time and the count are those of all its kernel's launches. */
const listedCaptureSchema = z.object({
  id: z.string(),
  name: z.string(),
  launches: z.int().optional(),
  deviceMs: z.number().optional(),
});
export type ListedCapture = z.infer<typeof listedCaptureSchema>;

const watchRequestSchema = z.object({
  workspace,
  files: z.array(fileNameSchema),
  /** Also tell of each other file that opening the workspace would bring, now or later. */
  others: z.boolean().optional(),
  /** Also tell of the data files that the workspace's document names by path. */
  data: z.boolean().optional(),
});

const saveRequestSchema = z.object({
  workspace,
  name: fileNameSchema,
  text: sourceTextSchema,
  expected: z.string().nullable(),
  /** Refuse a text that the file's encoding cannot hold, where it would else become UTF-8. */
  keepEncoding: z.boolean().optional(),
});

export const workspaceMethods = {
  /** Hands a source to the page, and returns a single-use code to open the browser with. */
  open: method(openRequestSchema, z.object({ id: z.string().optional(), code: z.string() })),
  opening: method(z.object({ id: z.string().optional() }), z.object({ opening: openingSchema.optional() })),
  /** The captures in the named folder that a workspace was opened from. */
  captures: method(z.object({ workspace }), z.object({ captures: z.array(listedCaptureSchema) })),
  /** Stays open, and tells of each later `open`. */
  openings: method(nothing, nothing, { opened: openingName }),
  /** Stays open. Tells what each named file holds on disk, at once and after each change; null if it is not there. */
  watch: method(watchRequestSchema, nothing, {
    file: z.object({ name: z.string(), text: z.string().nullable() }),
    /** A header that is not among the named files has changed. */
    header: nothing,
    /** What a data file holds, or else why it cannot be read. */
    data: z.object({ name: z.string(), base64: z.string().optional(), problem: z.string().optional() }),
  }),
  /** Writes a file unless the disk holds something other than `expected`. */
  save: method(saveRequestSchema, nothing),
  /** Adds to a document the headers that it uses from the workspace's folders. */
  pack: method(
    z.object({ workspace, document: embeddedDocumentSchema }),
    z.object({ document: embeddedDocumentSchema, headers: z.array(z.string()), leftOut: z.array(z.string()) }),
  ),
};
