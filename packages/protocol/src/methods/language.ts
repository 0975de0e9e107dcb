import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { method, programParams } from "./method.ts";

/** Lines and columns start at 1, and columns count UTF-16 units. */
const rangeSchema = z.object({
  startLineNumber: z.int(),
  startColumn: z.int(),
  endLineNumber: z.int(),
  endColumn: z.int(),
});
export type TextRange = z.infer<typeof rangeSchema>;

const placeSchema = z.object({ file: z.string(), range: rangeSchema });

const inFile = programParams.extend({ file: z.string() });
const atPlace = inFile.extend({ line: z.int().positive(), column: z.int().positive() });

export const symbolKinds = [
  "function",
  "variable",
  "field",
  "type",
  "constant",
  "macro",
  "keyword",
  "file",
  "other",
] as const;
export type SymbolKind = (typeof symbolKinds)[number];

const completionSchema = z.object({
  label: z.string(),
  kind: z.enum(symbolKinds),
  detail: z.string().optional(),
  insertText: z.string(),
  sortText: z.string().optional(),
});

const signatureSchema = z.object({ label: z.string(), parameters: z.array(z.tuple([z.int(), z.int()])) });

/** `range` is the whole definition, and `nameRange` its name. */
const symbolSchema = z.object({
  name: z.string(),
  kind: z.enum(symbolKinds),
  detail: z.string().optional(),
  range: rangeSchema,
  nameRange: rangeSchema,
});

/** Answers from clang's tools, which know the language but are not the device's compiler. */
export const languageMethods = {
  analyze: method(programParams, z.object({ diagnostics: z.array(diagnosticSchema) })),
  complete: method(atPlace, z.object({ items: z.array(completionSchema), incomplete: z.boolean() })),
  signature: method(
    atPlace,
    z.object({ signatures: z.array(signatureSchema), activeSignature: z.int(), activeParameter: z.int() }),
  ),
  /** `isOwn` marks a name of the user's that is spelt as a built-in is. */
  hover: method(atPlace, z.object({ markdown: z.string().optional(), isOwn: z.boolean().optional() })),
  /** `places` lie in the document's files, and `outside` in the headers on disk that it includes. */
  definition: method(
    atPlace,
    z.object({ places: z.array(placeSchema), outside: z.array(placeSchema.extend({ text: z.string() })).optional() }),
  ),
  outline: method(inFile, z.object({ symbols: z.array(symbolSchema) })),
  format: method(inFile, z.object({ edits: z.array(z.object({ range: rangeSchema, text: z.string() })) })),
  preprocess: method(programParams, z.object({ text: z.string() })),
};
