import type * as z from "zod";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

const SHOWN_CHARACTERS = 40;

function described(input: unknown): string {
  if (typeof input === "object" && input !== null) return Array.isArray(input) ? "a list" : "an object";
  const text = JSON.stringify(input);
  return text.length > SHOWN_CHARACTERS ? "a long text" : text;
}

/** NaN is what became of a text that is no number, and nothing that the user wrote. */
const expected = (wanted: string, input: unknown) =>
  input === undefined
    ? `it is missing, and should be ${wanted}`
    : `expected ${wanted}${typeof input === "number" && !Number.isFinite(input) ? "" : `, not ${described(input)}`}`;

const oneOf = (values: readonly unknown[]) =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format(values.map((value) => JSON.stringify(value)));

function bounded(words: string, bound: number | bigint, origin: string): string {
  const unit = { string: "character", array: "item" }[origin];
  return `expected ${words} ${bound}${unit ? ` ${unit}${bound === 1 ? "" : "s"}` : ""}`;
}

/** In the user's words, for the faults that a schema has no message of its own for. */
export function describeFault(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return expected(KINDS[issue.expected] ?? "another kind of value", issue.input);
    case "invalid_value":
      return expected(oneOf(issue.values), issue.input);
    case "too_small":
      return bounded(issue.inclusive ? "at least" : "more than", issue.minimum, issue.origin);
    case "too_big":
      return bounded(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin);
    case "invalid_format":
      return issue.format === "base64" ? "expected base64" : "the text does not have the right form";
    case "unrecognized_keys":
      return `there is no field ${oneOf(issue.keys)}`;
    default:
      return "options" in issue && Array.isArray(issue.options)
        ? `expected ${oneOf(issue.options)}`
        : "the value does not have the right form";
  }
}
