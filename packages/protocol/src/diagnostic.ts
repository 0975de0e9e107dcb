import * as z from "zod";

/** Lines and columns start at 1, lines are physical, and columns count UTF-16 units. */
export const diagnosticSchema = z.object({
  severity: z.enum(["error", "warning", "note"]),
  message: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
  column: z.int().optional(),
  /** One past the faulty text, on the same line. */
  endColumn: z.int().optional(),
  /** The known cause, or what to do about it. */
  hint: z.string().optional(),
  /** How many alike reports were folded into this one. */
  count: z.int().optional(),
  /** Who is at fault, as `trace` takes it. */
  workItem: z.object({ item: z.array(z.int()), launch: z.int(), step: z.int() }).optional(),
});
export type Diagnostic = z.infer<typeof diagnosticSchema>;

export const placeOf = ({ file, line, column }: Pick<Diagnostic, "file" | "line" | "column">) =>
  [file, line, column].filter((part) => part !== undefined).join(":");

export const hasErrors = (diagnostics: Diagnostic[]) => diagnostics.some(({ severity }) => severity === "error");

export const firstError = (diagnostics: Diagnostic[]) =>
  diagnostics.find(({ severity }) => severity === "error")?.message;
