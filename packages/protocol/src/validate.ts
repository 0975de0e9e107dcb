import * as z from "zod";
import { badInput } from "./errors.ts";

// The page's Content-Security-Policy forbids generated code, and compiling a parser costs more than one parse saves.
z.config({ jitless: true });

type Issue = z.core.$ZodIssue;

/** Of a union's branches, the one that got furthest into the value is the one that the writer meant. */
function deepest(issue: Issue, above: PropertyKey[] = []): { path: PropertyKey[]; message: string } {
  const path = [...above, ...issue.path];
  if (issue.code === "invalid_key" && issue.issues[0]) return { path, message: issue.issues[0].message };
  if (issue.code !== "invalid_union") return { path, message: issue.message };
  const branches = issue.errors.flatMap((branch) => (branch[0] ? [deepest(branch[0], path)] : []));
  const depth = Math.max(...branches.map((branch) => branch.path.length));
  const best = branches.filter((branch) => branch.path.length === depth);
  return best.length === 1 && best[0] ? best[0] : { path, message: issue.message };
}

/** Returns the checked value, or throws an error that names the faulty field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const details = parsed.error.issues.slice(0, 3).map((issue) => {
    const { path, message } = deepest(issue);
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
  });
  throw badInput(`${subject} is not valid. ${details.join("; ")}`);
}
