import type { ResultOf, SymbolKind } from "@clplay/protocol";
import { type Builtin, builtins, snippets } from "../builtins/index.ts";
import type { Spot } from "./spot.ts";

export * from "./components.ts";
export * from "./spot.ts";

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

/** Typing one of these asks for completions, as a letter does. */
export const COMPLETION_TRIGGERS = [".", ">", '"', "<", "/"];
export const SIGNATURE_TRIGGERS = ["(", ","];

/** Most of the triggers are also operators. */
export const wantsCompletion = ({ kind }: Spot, isTriggered: boolean) =>
  kind !== "prose" && !(isTriggered && kind === "code");

const describe = ({ summary, needs }: Builtin) => (needs ? `${summary} Needs ${needs}.` : summary);

function builtinCompletions(typed: string): Completion[] {
  const start = typed.charAt(0).toLowerCase();
  const names = [...builtins.values()].filter(({ name }) => name.toLowerCase().startsWith(start));
  return names.map((builtin) => ({
    label: builtin.name,
    kind: builtin.kind === "qualifier" ? "keyword" : builtin.kind,
    insertText: builtin.name,
    sortText: `${builtin.rare ? 3 : 1}${builtin.name}`,
    detail: builtin.signature,
    documentation: describe(builtin),
  }));
}

/** The user's names, where clangd has given them, and the language's. An editor narrows the list as the word grows. */
export function completionsAt({ kind, typed }: Spot, answer?: ResultOf<"complete">): Completion[] {
  const own = (answer?.items ?? []).map((item) => ({ ...item, sortText: `0${item.sortText ?? item.label}` }));
  if (kind !== "code") return own;
  const taken = new Set(own.map(({ label }) => label));
  return [
    ...own,
    ...builtinCompletions(typed).filter(({ label }) => !taken.has(label)),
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
export function hoverText({ kind, word }: Spot, answer?: ResultOf<"hover">): string | undefined {
  const builtin = kind === "code" && !answer?.isOwn && builtins.get(word);
  if (!builtin) return answer?.markdown;
  return `\`\`\`opencl\n${builtin.signature ?? builtin.name}\n\`\`\`\n\n${describe(builtin).replace(/[*_<]/g, "\\$&")}`;
}
