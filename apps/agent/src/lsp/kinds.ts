import type { Diagnostic, SymbolKind as OwnKind } from "@clplay/protocol";
import type { Completion } from "@clplay/source/assist";
import { CompletionItemKind, DiagnosticSeverity, SymbolKind } from "vscode-languageserver/node";

export const SEVERITIES: Record<Diagnostic["severity"], DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

export const COMPLETION_KINDS: Record<Completion["kind"], CompletionItemKind> = {
  function: CompletionItemKind.Function,
  variable: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  type: CompletionItemKind.Class,
  constant: CompletionItemKind.Constant,
  macro: CompletionItemKind.Constant,
  keyword: CompletionItemKind.Keyword,
  snippet: CompletionItemKind.Snippet,
  file: CompletionItemKind.File,
  other: CompletionItemKind.Text,
};

export const SYMBOL_KINDS: Partial<Record<OwnKind, SymbolKind>> = {
  function: SymbolKind.Function,
  type: SymbolKind.Struct,
  constant: SymbolKind.Constant,
};
