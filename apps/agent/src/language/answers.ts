import { builtins } from "@clplay/cl-core/builtins";
import type { ResultOf, SymbolKind } from "@clplay/protocol";
import type { CompletionList, DocumentSymbol, SignatureHelp } from "vscode-languageserver-types";
import type { View } from "./view.ts";

const MAX_COMPLETIONS = 500;

const byNumber = (numbers: Partial<Record<SymbolKind, number[]>>) =>
  new Map(Object.entries(numbers).flatMap(([kind, list]) => list.map((number) => [number, kind as SymbolKind])));

/** The numbers of LSP's CompletionItemKind. clangd gives a macro as text. */
const COMPLETION_KINDS = byNumber({
  macro: [1],
  function: [2, 3, 4],
  field: [5, 10],
  variable: [6],
  type: [7, 8, 13, 18, 22, 25],
  keyword: [14, 15],
  file: [17, 19],
  constant: [12, 20, 21],
});

/** The numbers of LSP's SymbolKind. */
const SYMBOL_KINDS = byNumber({
  function: [6, 9, 12],
  field: [7, 8],
  variable: [13],
  type: [5, 10, 11, 23],
  constant: [14, 22],
});

/** Clang spells out what OpenCL C implies, and how its vector types are made. */
export const asWritten = (text: string) =>
  text
    .replace(/\b__private ?| __private\b/g, "")
    .replace(/\b__(global|local|constant|generic|read_only|write_only|read_write|kernel)\b/g, "$1");

export function completionsOf(list: CompletionList | null): ResultOf<"complete"> {
  const items = (list?.items ?? []).flatMap(({ label, filterText, kind = 0, detail, textEdit, sortText }) => {
    const name = filterText ?? label.trim();
    const ownKind = COMPLETION_KINDS.get(kind) ?? "other";
    if (builtins.has(name) && ownKind !== "field" && ownKind !== "variable") return [];
    return {
      label: name,
      kind: ownKind,
      detail: detail && asWritten(detail),
      insertText: textEdit?.newText ?? name,
      sortText,
    };
  });
  return { items: items.slice(0, MAX_COMPLETIONS), incomplete: items.length > MAX_COMPLETIONS || !!list?.isIncomplete };
}

export function signaturesOf(help: SignatureHelp | null): ResultOf<"signature"> {
  const signatures = (help?.signatures ?? []).map(({ label, parameters = [] }) => ({
    label,
    parameters: parameters.flatMap(({ label }) => (typeof label === "string" ? [] : [label])),
  }));
  return { signatures, activeSignature: help?.activeSignature ?? 0, activeParameter: help?.activeParameter ?? 0 };
}

export function outlineOf(symbols: DocumentSymbol[] | null, view: View): ResultOf<"outline">["symbols"] {
  return (symbols ?? []).flatMap(({ name, kind, detail, range, selectionRange, children = [] }) => {
    const whole = view.locate(view.path, range);
    const named = view.locate(view.path, selectionRange);
    if (whole?.path !== view.path || !named) return [];
    const ownKind = SYMBOL_KINDS.get(kind);
    // What a macro declares is listed below the macro's use.
    if (!ownKind) return outlineOf(children, view);
    return { name, kind: ownKind, detail: detail && asWritten(detail), range: whole.range, nameRange: named.range };
  });
}
