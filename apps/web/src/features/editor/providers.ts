import type { SymbolKind } from "@clplay/protocol";
import { builtinCompletions, type Completion, hoverText, isMemberAccess, ownCompletions } from "@clplay/source/assist";
import type { EditorMethod } from "@/state/queries.ts";
import type { Store } from "@/state/store.ts";
import { monaco, OPENCL } from "@/ui/code/monaco.ts";
import type { Models } from "./models.ts";

const { CompletionItemKind: Kind, CompletionItemInsertTextRule: Rule, SymbolKind: Symbols } = monaco.languages;

const KINDS: Record<Completion["kind"], monaco.languages.CompletionItemKind> = {
  function: Kind.Function,
  variable: Kind.Variable,
  field: Kind.Field,
  type: Kind.Struct,
  constant: Kind.Constant,
  macro: Kind.Constant,
  keyword: Kind.Keyword,
  snippet: Kind.Snippet,
  file: Kind.File,
  other: Kind.Text,
};

const SYMBOLS: Partial<Record<SymbolKind, monaco.languages.SymbolKind>> = {
  function: Symbols.Function,
  type: Symbols.Struct,
  field: Symbols.Field,
  constant: Symbols.Constant,
  macro: Symbols.Constant,
};

function wordRange(model: monaco.editor.ITextModel, position: monaco.Position) {
  const { word, startColumn } = model.getWordUntilPosition(position);
  const before = model.getLineContent(position.lineNumber).slice(0, startColumn - 1);
  return {
    word,
    before,
    range: new monaco.Range(position.lineNumber, startColumn, position.lineNumber, position.column),
  };
}

const suggestionsOf = (completions: Completion[], range: monaco.IRange) =>
  completions.map((item) => ({
    ...item,
    kind: KINDS[item.kind],
    insertTextRules: item.kind === "snippet" ? Rule.InsertAsSnippet : undefined,
    range,
  }));

export function registerProviders({ queries, marks, messages }: Store, { modelFor, nameOf }: Models): void {
  /** Where clangd is missing or busy, the editor does without. Only formatting was asked for, so only its failure is worth a word. */
  async function askClangd<Name extends EditorMethod>(
    name: Name,
    model: monaco.editor.ITextModel,
    token: monaco.CancellationToken,
    { lineNumber: line, column }: monaco.IPosition = { lineNumber: 1, column: 1 },
  ) {
    const file = nameOf(model);
    if (file === undefined) return undefined;
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    return queries
      .clangd(name, { file, line, column }, stop.signal)
      .catch(name === "format" ? messages.report : () => undefined);
  }

  monaco.languages.registerCompletionItemProvider(OPENCL, {
    provideCompletionItems(model, position) {
      const { word, before, range } = wordRange(model, position);
      return { suggestions: suggestionsOf(builtinCompletions(before, word), range) };
    },
  });

  monaco.languages.registerCompletionItemProvider(OPENCL, {
    triggerCharacters: [".", ">"],
    async provideCompletionItems(model, position, { triggerCharacter }, token) {
      const { before, range } = wordRange(model, position);
      if (triggerCharacter && !isMemberAccess(before)) return undefined;
      const answer = await askClangd("complete", model, token, position);
      return answer && { suggestions: suggestionsOf(ownCompletions(answer), range), incomplete: answer.incomplete };
    },
  });

  monaco.languages.registerHoverProvider(OPENCL, {
    async provideHover(model, position, token) {
      const word = model.getWordAtPosition(position)?.word ?? "";
      const value = hoverText(word, (await askClangd("hover", model, token, position))?.markdown);
      return value ? { contents: [{ value }] } : undefined;
    },
  });

  monaco.languages.registerSignatureHelpProvider(OPENCL, {
    signatureHelpTriggerCharacters: ["(", ","],
    async provideSignatureHelp(model, position, token) {
      const answer = await askClangd("signature", model, token, position);
      const signatures = answer?.signatures.map(({ label, parameters }) => ({
        label,
        parameters: parameters.map((span) => ({ label: span })),
      }));
      return answer && signatures && { value: { ...answer, signatures }, dispose() {} };
    },
  });

  monaco.languages.registerDefinitionProvider(OPENCL, {
    async provideDefinition(model, position, token) {
      const answer = await askClangd("definition", model, token, position);
      return answer?.places.flatMap(({ file, range }) => {
        const uri = modelFor(file)?.uri;
        return uri ? [{ uri, range }] : [];
      });
    },
  });

  monaco.editor.registerEditorOpener({
    openCodeEditor(_, uri, where) {
      const model = monaco.editor.getModel(uri);
      const { lineNumber: line, column } =
        where && "startLineNumber" in where ? monaco.Range.getStartPosition(where) : (where ?? {});
      if (model) marks.reveal({ file: nameOf(model), line, column });
      return model !== null;
    },
  });

  monaco.languages.registerDocumentSymbolProvider(OPENCL, {
    async provideDocumentSymbols(model, token) {
      const answer = await askClangd("outline", model, token);
      return answer?.symbols.map(({ name, kind, detail = "", range, nameRange }) => ({
        name,
        detail,
        range,
        selectionRange: nameRange,
        kind: SYMBOLS[kind] ?? Symbols.Variable,
        tags: [],
      }));
    },
  });

  monaco.languages.registerDocumentFormattingEditProvider(OPENCL, {
    async provideDocumentFormattingEdits(model, _, token) {
      return (await askClangd("format", model, token))?.edits;
    },
  });
}
