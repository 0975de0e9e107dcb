import type { ResultOf, SymbolKind } from "@clplay/protocol";
import { type Builtin, builtins, snippets } from "@clplay/source/builtins";
import { monaco } from "./monaco.ts";

const { CompletionItemKind: Kind, CompletionItemInsertTextRule: Rule } = monaco.languages;

const KINDS: Record<SymbolKind | Builtin["kind"], monaco.languages.CompletionItemKind> = {
  function: Kind.Function,
  variable: Kind.Variable,
  field: Kind.Field,
  type: Kind.Struct,
  constant: Kind.Constant,
  macro: Kind.Constant,
  keyword: Kind.Keyword,
  qualifier: Kind.Keyword,
  file: Kind.File,
  other: Kind.Text,
};

export const describeBuiltin = ({ summary, needs }: Builtin) => (needs ? `${summary} Needs ${needs}.` : summary);

/** The user's own names come first, and the rare variants of built-ins last. */
export const ownSuggestions = (
  { items }: ResultOf<"complete">,
  range: monaco.IRange,
): monaco.languages.CompletionItem[] =>
  items.map((item) => ({ ...item, kind: KINDS[item.kind], sortText: `0${item.sortText ?? item.label}`, range }));

export function builtinSuggestions(prefix: string, range: monaco.IRange): monaco.languages.CompletionItem[] {
  const start = prefix.charAt(0).toLowerCase();
  const names = [...builtins.values()].filter(({ name }) => name.toLowerCase().startsWith(start));
  return [
    ...names.map((builtin) => ({
      label: builtin.name,
      insertText: builtin.name,
      kind: KINDS[builtin.kind],
      detail: builtin.signature,
      documentation: describeBuiltin(builtin),
      sortText: `${builtin.rare ? 3 : 1}${builtin.name}`,
      range,
    })),
    ...snippets.map(({ prefix: label, description, body }) => ({
      label,
      insertText: body,
      insertTextRules: Rule.InsertAsSnippet,
      kind: Kind.Snippet,
      detail: description,
      sortText: `2${label}`,
      range,
    })),
  ];
}
