import type { ResultOf, SymbolKind } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import type { CompletionList, DocumentSymbol } from "vscode-languageserver-types";
import type { Unit } from "./unit.ts";
import type { View } from "./view.ts";

const MAX_COMPLETIONS = 500;

const byNumber = (numbers: Partial<Record<SymbolKind, number[]>>) =>
  new Map(Object.entries(numbers).flatMap(([kind, list]) => list.map((number) => [number, kind as SymbolKind])));

/** The numbers of LSP's CompletionItemKind. clangd gives a macro as text or as a constant. */
const COMPLETION_KINDS = byNumber({
  macro: [1, 21],
  function: [2, 3, 4],
  field: [5, 10],
  variable: [6],
  type: [7, 8, 13, 18, 22, 25],
  keyword: [14, 15],
  file: [17, 19],
  constant: [12, 20],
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
    .replace(/\b__private\b ?| __private\b/g, "")
    .replace(/\b__(global|local|constant|generic|read_only|write_only|read_write|kernel)\b/g, "$1")
    .replace(/\bunsigned (char|short|int|long)\b/g, "u$1")
    .replace(/ __attribute__\(\(ext_vector_type\((\d+)\)\)\)/g, "$1");

const RESERVED = /\b_[_A-Z]\w*/g;

export function completionsOf(list: CompletionList | null, { files }: Unit): ResultOf<"complete"> {
  const written = new Set([...files.values()].flatMap((text) => text.match(RESERVED) ?? []));
  /** The language's names come from our own table. Of its functions clangd lists only `printf`, and macros, which have no type. */
  function isWanted(name: string, kind: SymbolKind, type?: string): boolean {
    if (kind === "field" || kind === "variable") return true;
    if (builtins.has(name)) return kind === "function" && !!type && name !== "printf";
    return kind !== "keyword" && kind !== "file" && (name.search(RESERVED) !== 0 || written.has(name));
  }
  const items = (list?.items ?? []).flatMap(
    ({ label, filterText: name = label, kind: number = 0, detail, sortText }) => {
      const kind = COMPLETION_KINDS.get(number) ?? "other";
      return isWanted(name, kind, detail)
        ? { label: name, kind, detail: detail && asWritten(detail), insertText: name, sortText }
        : [];
    },
  );
  return { items: items.slice(0, MAX_COMPLETIONS), incomplete: items.length > MAX_COMPLETIONS || !!list?.isIncomplete };
}

export function outlineOf(symbols: DocumentSymbol[] | null, view: View): ResultOf<"outline">["symbols"] {
  return (symbols ?? []).flatMap(({ name, kind, detail, range, selectionRange, children = [] }) => {
    const whole = view.locate(view.openedAs, range);
    const named = view.locate(view.openedAs, selectionRange);
    if (whole?.path !== view.path || !named || name.startsWith("(anonymous")) return [];
    const ownKind = SYMBOL_KINDS.get(kind);
    // What a macro declares is listed below the macro's use.
    if (!ownKind) return outlineOf(children, view);
    return { name, kind: ownKind, detail: detail && asWritten(detail), range: whole.range, nameRange: named.range };
  });
}
