import type { ResultOf, SymbolKind } from "@clplay/protocol";
import { type Builtin, builtins, snippets } from "../builtins/index.ts";

/** Sorted by `sortText`: the user's own names, built-ins, snippets, and last the rare variants of built-ins. */
export interface Completion {
  label: string;
  /** A snippet's `insertText` has tab stops. */
  kind: SymbolKind | "snippet";
  insertText: string;
  sortText: string;
  detail?: string;
  documentation?: string;
}

const describe = ({ summary, needs }: Builtin) => (needs ? `${summary} Needs ${needs}.` : summary);

/** Whether a line's text ends in an operator that takes a member, unlike the `.` of `1.` or the `>` of `a >`. */
export const isMemberAccess = (before: string) => /([A-Za-z_]\w*|[\])])(\.|->)$/.test(before.slice(-80));

export const ownCompletions = ({ items }: ResultOf<"complete">): Completion[] =>
  items.map((item) => ({ ...item, sortText: `0${item.sortText ?? item.label}` }));

/** `before` is the line up to the word that is being typed. An editor narrows the list down as the word grows. */
export function builtinCompletions(before: string, word: string): Completion[] {
  if (/(\.|->)\s*$/.test(before)) return [];
  const start = word.charAt(0).toLowerCase();
  const names = [...builtins.values()].filter(({ name }) => name.toLowerCase().startsWith(start));
  return [
    ...names.map((builtin) => ({
      label: builtin.name,
      kind: builtin.kind === "qualifier" ? "keyword" : builtin.kind,
      insertText: builtin.name,
      sortText: `${builtin.rare ? 3 : 1}${builtin.name}`,
      detail: builtin.signature,
      documentation: describe(builtin),
    })),
    ...snippets.map(({ prefix: label, description, body }) => ({
      label,
      kind: "snippet" as const,
      insertText: body,
      sortText: `2${label}`,
      detail: description,
    })),
  ];
}

/** Markdown for a word: what a built-in does, else what clangd said of it. */
export function hoverText(word: string, fromClangd?: string): string | undefined {
  const builtin = builtins.get(word);
  // A variable may well be called `step` or `length`.
  if (!builtin || /^#* ?(variable|param|field)/.test(fromClangd ?? "")) return fromClangd;
  return `\`\`\`opencl\n${builtin.signature ?? builtin.name}\n\`\`\`\n\n${describe(builtin).replace(/[*_<]/g, "\\$&")}`;
}
