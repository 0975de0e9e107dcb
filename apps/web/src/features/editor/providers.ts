import type { SymbolKind } from "@clplay/protocol";
import {
  COMPLETION_TRIGGERS,
  type Completion,
  completionsAt,
  hoverText,
  SIGNATURE_TRIGGERS,
  spotAt,
  wantsCompletion,
} from "@clplay/source/assist";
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

const spotIn = (model: monaco.editor.ITextModel, position: monaco.Position) =>
  spotAt(model.getValue(), model.getOffsetAt(position));

/** The scheme of headers on disk that are not among the document's files. They are shown, and cannot be edited. */
const OUTSIDE = "clplay-outside";

function outsideModel(file: string, text: string): monaco.editor.ITextModel {
  const uri = monaco.Uri.from({ scheme: OUTSIDE, path: `/${file.replace(/^\/+/, "")}` });
  const model = monaco.editor.getModel(uri) ?? monaco.editor.createModel(text, OPENCL, uri);
  if (model.getValue() !== text) model.setValue(text);
  return model;
}

const suggestionsOf = (completions: Completion[], range: monaco.IRange) =>
  completions.map((item) => ({
    ...item,
    kind: KINDS[item.kind],
    insertTextRules: item.kind === "snippet" ? Rule.InsertAsSnippet : undefined,
    range,
  }));

export function registerProviders({ queries, marks, messages, overlay }: Store, { modelFor, nameOf }: Models): void {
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
    triggerCharacters: COMPLETION_TRIGGERS,
    async provideCompletionItems(model, position, { triggerCharacter }, token) {
      const spot = spotIn(model, position);
      if (!wantsCompletion(spot, triggerCharacter !== undefined)) return undefined;
      const range = monaco.Range.fromPositions(position.delta(0, -spot.typed.length), position);
      const answer = await askClangd("complete", model, token, position);
      return { suggestions: suggestionsOf(completionsAt(spot, answer), range), incomplete: answer?.incomplete };
    },
  });

  monaco.languages.registerHoverProvider(OPENCL, {
    async provideHover(model, position, token) {
      const text = hoverText(spotIn(model, position), await askClangd("hover", model, token, position));
      // clangd's value is a variable's first, which a traced one would contradict.
      const value = overlay.get().shown === "trace" ? text?.replace(/^Value = .*$/m, "") : text;
      return value ? { contents: [{ value }] } : undefined;
    },
  });

  monaco.languages.registerSignatureHelpProvider(OPENCL, {
    signatureHelpTriggerCharacters: SIGNATURE_TRIGGERS,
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
      const own = (answer?.places ?? []).flatMap(({ file, range }) => {
        const uri = modelFor(file)?.uri;
        return uri ? [{ uri, range }] : [];
      });
      const outside = answer?.outside ?? [];
      return [...own, ...outside.map(({ file, range, text }) => ({ uri: outsideModel(file, text).uri, range }))];
    },
  });

  // A peek makes an editor of its own.
  monaco.editor.onDidCreateEditor((editor) =>
    editor.onDidChangeModel(({ oldModelUrl, newModelUrl }) => {
      const [was, readOnly] = [oldModelUrl, newModelUrl].map((uri) => uri?.scheme === OUTSIDE);
      if (was !== readOnly) editor.updateOptions({ readOnly });
    }),
  );

  monaco.editor.registerEditorOpener({
    openCodeEditor(editor, uri, where) {
      if (uri.scheme === OUTSIDE) {
        // It has no tab, so it opens below the line. Monaco would mark its place in this editor if that counted as opened.
        editor.trigger("clplay", "editor.action.peekDefinition", undefined);
        return false;
      }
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
