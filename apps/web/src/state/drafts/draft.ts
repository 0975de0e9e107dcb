import {
  badInput,
  type ClDocument,
  checkDocument,
  documentOf,
  splitUnlaunched,
  unlaunchedSchema,
  validate,
} from "@clplay/protocol";
import * as z from "zod";

const AUTOSAVE_FORMAT = 2;

const versionSchema = z.object({
  name: z.string(),
  text: z.string(),
  /** `mine` and `theirs` are the sides of a conflict, and a file that is `gone` went with the disk's. */
  why: z.enum(["mine", "theirs", "deleted", "replaced", "gone"]),
  at: z.number(),
});
export type Version = z.infer<typeof versionSchema>;

const textFormatSchema = z.object({
  bom: z.boolean(),
  crlf: z.boolean(),
  latin1: z.boolean(),
  mixed: z.string().optional(),
});

const diskSchema = z.object({
  /** The workspace. */
  id: z.string(),
  /** What each file held when it was last read or written. */
  known: z.record(z.string(), z.string()),
  /** Those of them that the disk no longer has, and that the page still shows. */
  missing: z.array(z.string()).optional(),
  documentFile: z.string().optional(),
});

const aroundDocument = z.looseObject({
  format: z.literal(AUTOSAVE_FORMAT),
  id: z.string(),
  createdAt: z.number(),
  /** The user's last edit. Opening it, saving it and following the disk are none. */
  editedAt: z.number().optional(),
  /** The path that the command line named, or the folder that was dropped. */
  origin: z.string().optional(),
  activeFile: z.string(),
  deviceId: z.string().optional(),
  /** To tell of that device when it is gone. */
  deviceName: z.string().optional(),
  /** An example or an empty document, until the first edit. */
  isExample: z.boolean().optional(),
  /** For a second tab's draft, until the first edit: the one that it was copied from. */
  copyOf: z.string().optional(),
  /** Texts that something other than typing has taken out of the document. */
  versions: z.array(versionSchema).optional(),
  /** Set for a document from someone else: the most that the user has allowed it so far. */
  consent: z.enum(["none", "build", "run"]).optional(),
  /** For the same: whether the user was told what it can do, and said that they trust it. */
  isConfirmed: z.boolean().optional(),
  /** The fragment of the link in the address, until the first edit. */
  link: z.string().optional(),
  /** The command line's opening that it came from. */
  openingId: z.string().optional(),
  /** How files that were opened in the browser had been saved. */
  textFormats: z.record(z.string(), textFormatSchema).optional(),
  /** The launches of the C# kernels that are not the main one just now, and of kernels that are not launched. */
  otherSetups: unlaunchedSchema.optional(),
  disk: diskSchema.optional(),
});

/** A document with what the page knows about it. This is what the autosave holds. */
export type Draft = z.infer<typeof aroundDocument> & { document: ClDocument };

/** Format 1 also called a second tab's copy untouched, so no record of it can be taken for a mere example. */
const fromFormat1 = ({ savedAt, isUntouched, ...rest }: Record<string, unknown>) => ({
  ...rest,
  format: 2,
  createdAt: savedAt,
  ...(!isUntouched && { editedAt: savedAt }),
});

export function checkDraft(stored: unknown): Draft {
  const fields = z.looseObject({}).safeParse(stored).data ?? {};
  if (typeof fields.format === "number" && fields.format > AUTOSAVE_FORMAT)
    throw badInput("It was saved by a newer clplay. Update clplay to open it.");
  return {
    ...validate(aroundDocument, fields.format === 1 ? fromFormat1(fields) : stored, "The saved work"),
    document: checkDocument(fields.document, "The saved document"),
  };
}

export const timeOf = ({ editedAt, createdAt }: Draft) => editedAt ?? createdAt;

/** Nothing in it is the user's own yet: an example, an empty document or a link, as it was opened. */
export const isUntouched = ({ isExample, consent, editedAt }: Draft) =>
  isExample === true || (consent !== undefined && editedAt === undefined);

export const emptyDocument = (): ClDocument => ({ ...documentOf("kernel.cl", ""), options: "-cl-mad-enable" });

export const isTrusted = ({ consent, isConfirmed }: Draft) => consent === undefined || isConfirmed === true;

export const mayBuild = ({ consent }: Draft) => consent !== "none";

const LARGE_CHARACTERS = 200_000;

/** Sending or storing such a document takes long enough to be felt, so that is not done at every key. */
export const isLarge = ({ files }: ClDocument) =>
  Object.values(files).reduce((sum, file) => sum + (typeof file === "string" ? file : (file.base64 ?? "")).length, 0) >
  LARGE_CHARACTERS;

export function newDraft(opened: ClDocument, more: Partial<Draft> = {}): Draft {
  const { document, unlaunched } = splitUnlaunched(opened);
  return {
    format: AUTOSAVE_FORMAT,
    id: crypto.randomUUID(),
    createdAt: Date.now(),
    activeFile: document.main,
    document,
    ...(unlaunched && { otherSetups: unlaunched }),
    ...more,
  };
}
