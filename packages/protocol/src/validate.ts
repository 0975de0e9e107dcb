import * as z from "zod";
// Through `z.core`, all of zod's translations would be bundled.
import { toDotPath } from "zod/v4/core";
import { badInput, ClplayError } from "./errors.ts";
import { limits } from "./limits.ts";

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

/** The schemas and `JSON.stringify` recurse, so a deep enough value would overflow the stack. */
function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  const inner = Array.isArray(value) ? value : Object.values(value);
  return depth === 0 || inner.some((part) => isDeeperThan(depth - 1, part));
}

/** Without this, a small link that unpacks to millions of faulty values costs gigabytes of error reports. */
const FIRST_FAULT_ONLY: z.core.ParseContextInternal<Issue> = { abortEarly: true };

/** Returns the checked value, or throws an error that names the faulty field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  if (isDeeperThan(limits.nestingDepth, value)) {
    throw new ClplayError("limit", `${subject} is over the limit of ${limits.nestingDepth} levels of nesting.`);
  }
  const parsed = schema.safeParse(value, FIRST_FAULT_ONLY);
  if (parsed.success) return parsed.data;
  const details = parsed.error.issues.slice(0, 3).map((issue) => {
    const { path, message } = deepest(issue);
    return path.length > 0 ? `${toDotPath(path)}: ${message}` : message;
  });
  throw badInput(`${subject} is not valid. ${details.join("; ")}`);
}
