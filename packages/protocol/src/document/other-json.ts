/** Files that get taken for a document: fields that together tell each, and what to say of it. */
const KINDS: [fields: string[], what: string, advice: string][] = [
  ...["ConfigurationSpace", "KernelSpecification", "tune_params", "tunable_parameters"].map(
    (field): (typeof KINDS)[number] => [
      [field],
      "a Kernel Tuner file",
      "Give clplay the kernel's own file: clplay tune sweeps its parameters.",
    ],
  ),
  [
    ["platform", "binarySha256"],
    "a binary's record",
    "Open the binary that it belongs to. In the page, drop the two together.",
  ],
  [
    ["platform", "device", "environment"],
    "a device report",
    "In the page, All capabilities compares a device with it.",
  ],
  [["clplayBaseline"], "a baseline of times", "Give it to `clplay test --baseline`."],
  [["results"], "a command's output", "Open the file that the command was given."],
];

/** What to say of JSON that was never meant as a document. A list of the fields that it lacks would not help. */
export function whyNoDocument(value: unknown): string | undefined {
  const fields = typeof value === "object" && value !== null ? value : {};
  if ("main" in fields) return undefined;
  const [, what, advice] = KINDS.find(([signs]) => signs.every((sign) => sign in fields)) ?? [];
  if (what) return `is ${what}, not a clplay document. ${advice}`;
  return "files" in fields
    ? undefined
    : "is not a clplay document, which has the fields `version`, `main` and `files`.";
}
