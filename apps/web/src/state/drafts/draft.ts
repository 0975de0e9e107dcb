import { badInput, type ClDocument, checkDocument, documentOf, setupSchema, validate } from "@clplay/protocol";
import * as z from "zod";

const AUTOSAVE_FORMAT = 1;

const aroundDocument = z.looseObject({
  format: z.literal(AUTOSAVE_FORMAT),
  id: z.string(),
  savedAt: z.number(),
  activeFile: z.string(),
  deviceId: z.string().optional(),
  /** Nothing in it is the user's own yet: an example, an empty document or a link, as it was opened. */
  isUntouched: z.boolean().optional(),
  /** Set for a document from someone else: the most that the user has allowed it so far. */
  consent: z.enum(["none", "build", "run"]).optional(),
  /** For the same: whether the user was told what it can do, and said that they trust it. */
  isConfirmed: z.boolean().optional(),
  /** The fragment of the link in the address, until the first edit. */
  link: z.string().optional(),
  /** The command line's opening that it came from. */
  openingId: z.string().optional(),
  /** How files that were opened in the browser had been saved. */
  textFormats: z.record(z.string(), z.object({ bom: z.boolean(), crlf: z.boolean(), latin1: z.boolean() })).optional(),
  /** The launches of the C# kernels that are not the main one just now. */
  otherSetups: z.record(z.string(), setupSchema).optional(),
  /** For files on disk: the workspace, and what each file held when it was last read or written. */
  disk: z
    .object({ id: z.string(), known: z.record(z.string(), z.string()), documentFile: z.string().optional() })
    .optional(),
});

/** A document with what the page knows about it. This is what the autosave holds. */
export type Draft = z.infer<typeof aroundDocument> & { document: ClDocument };

export function checkDraft(stored: unknown): Draft {
  const { format, document } = z.looseObject({}).safeParse(stored).data ?? {};
  if (typeof format === "number" && format > AUTOSAVE_FORMAT)
    throw badInput("It was saved by a newer clplay. Update clplay to open it.");
  return {
    ...validate(aroundDocument, stored, "The saved work"),
    document: checkDocument(document, "The saved document"),
  };
}

export const emptyDocument = (): ClDocument => ({ ...documentOf("kernel.cl", ""), options: "-cl-mad-enable" });

export const isTrusted = ({ consent, isConfirmed }: Draft) => consent === undefined || isConfirmed === true;

export const mayBuild = ({ consent }: Draft) => consent !== "none";

const LARGE_CHARACTERS = 200_000;

/** Sending or storing such a document takes long enough to be felt, so that is not done at every key. */
export const isLarge = ({ files }: ClDocument) =>
  Object.values(files).reduce((sum, file) => sum + (typeof file === "string" ? file : (file.base64 ?? "")).length, 0) >
  LARGE_CHARACTERS;

export const newDraft = (document: ClDocument, more: Partial<Draft> = {}): Draft => ({
  format: AUTOSAVE_FORMAT,
  id: crypto.randomUUID(),
  savedAt: Date.now(),
  activeFile: document.main,
  document,
  ...more,
});
