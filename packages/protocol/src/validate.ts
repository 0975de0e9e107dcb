import type * as z from "zod";
// Through `z.core`, all of zod's translations would be bundled.
import { toDotPath } from "zod/v4/core";
import { ClplayError } from "./errors.ts";
import { limits } from "./limits.ts";
import { describeFault } from "./schema-faults.ts";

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
  if (!isTree(value)) return false;
  const inner = Array.isArray(value) ? value : Object.values(value);
  return depth === 0 || inner.some((part) => isDeeperThan(depth - 1, part));
}

/** zod drops a key `__proto__` without a word, so it goes through under another name. */
const [PROTO, STAND_IN] = ["__proto__", "__proto__7f3a9c51"];

const isTree = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !ArrayBuffer.isView(value);

const hasProto = (value: unknown): boolean =>
  isTree(value) &&
  (Object.hasOwn(value, PROTO) || (Array.isArray(value) ? value : Object.values(value)).some(hasProto));

function renamed<Tree>(value: Tree, from: string, to: string): Tree {
  if (!isTree(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => [key === from ? to : key, renamed(part, from, to)]);
  return (Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries)) as Tree;
}

/** Without this, a small link that unpacks to millions of faulty values costs gigabytes of error reports. */
const FIRST_FAULT_ONLY: z.core.ParseContextInternal<Issue> = { abortEarly: true };

export class InvalidValue extends ClplayError {
  /** `fault` is the first one, without its place: for a user who has typed into a field, and has never seen the JSON. */
  constructor(
    message: string,
    readonly fault: string,
  ) {
    super("invalidParams", message);
  }
}

/** Returns the checked value, or throws an error that names the faulty field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  if (isDeeperThan(limits.nestingDepth, value)) {
    throw new ClplayError("limit", `${subject} is over the limit of ${limits.nestingDepth} levels of nesting.`);
  }
  const isRenamed = hasProto(value);
  const parsed = schema.safeParse(isRenamed ? renamed(value, PROTO, STAND_IN) : value, {
    ...FIRST_FAULT_ONLY,
    error: describeFault,
  });
  if (parsed.success) return isRenamed ? renamed(parsed.data, STAND_IN, PROTO) : parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map((issue) => deepest(issue));
  const details = faults.map(({ path, message }) => (path.length > 0 ? `${toDotPath(path)}: ${message}` : message));
  throw new InvalidValue(
    `${subject} is not valid. ${details.join("; ").replaceAll(STAND_IN, PROTO)}`,
    faults[0]?.message ?? "",
  );
}
