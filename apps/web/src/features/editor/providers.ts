import type { ProgramParams, SymbolKind } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import { call } from "@/agent/connection.ts";
import { report } from "@/ui/notices.tsx";
import { buildParams } from "../build/input.ts";
import { mayCompile } from "../build/store.ts";
import { builtinSuggestions, describeBuiltin, ownSuggestions } from "./completion.ts";
import { modelFor, nameOf } from "./models.ts";
import { monaco, OPENCL } from "./monaco.ts";
import { reveal } from "./reveal.ts";

type Params = ProgramParams & { file: string; line: number; column: number };

/** clangd is a compiler, so it waits for consent too. Where it is missing or busy, the editor does without. */
async function askClangd<Answer>(
  model: monaco.editor.ITextModel,
  token: monaco.CancellationToken,
  ask: (params: Params, options: { signal: AbortSignal }) => Promise<Answer>,
  { lineNumber: line, column }: monaco.IPosition = { lineNumber: 1, column: 1 },
): Promise<Answer | undefined> {
  const file = nameOf(model);
  if (file === undefined || !mayCompile()) return undefined;
  const stop = new AbortController();
  token.onCancellationRequested(() => stop.abort());
  return ask({ ...buildParams(), file, line, column }, stop).catch(() => undefined);
}

function wordRange(model: monaco.editor.ITextModel, position: monaco.Position) {
  const { word, startColumn } = model.getWordUntilPosition(position);
  const before = model.getLineContent(position.lineNumber).slice(0, startColumn - 1);
  return {
    word,
    before,
    range: new monaco.Range(position.lineNumber, startColumn, position.lineNumber, position.column),
  };
}

const { SymbolKind: Symbols } = monaco.languages;
const SYMBOLS: Partial<Record<SymbolKind, monaco.languages.SymbolKind>> = {
  function: Symbols.Function,
  type: Symbols.Struct,
  field: Symbols.Field,
  constant: Symbols.Constant,
  macro: Symbols.Constant,
};

function registerCompletion(): void {
  monaco.languages.registerCompletionItemProvider(OPENCL, {
    provideCompletionItems(model, position) {
      const { word, before, range } = wordRange(model, position);
      return { suggestions: /(\.|->)\s*$/.test(before) ? [] : builtinSuggestions(word, range) };
    },
  });
  monaco.languages.registerCompletionItemProvider(OPENCL, {
    triggerCharacters: [".", ">"],
    async provideCompletionItems(model, position, { triggerCharacter }, token) {
      const { before, range } = wordRange(model, position);
      if (triggerCharacter && !/([A-Za-z_]\w*|[\])])(\.|->)$/.test(before.slice(-80))) return undefined;
      const answer = await askClangd(model, token, (...args) => call("complete", ...args), position);
      return answer && { suggestions: ownSuggestions(answer, range), incomplete: answer.incomplete };
    },
  });
}

export function registerProviders(): void {
  registerCompletion();

  monaco.languages.registerHoverProvider(OPENCL, {
    async provideHover(model, position, token) {
      const builtin = builtins.get(model.getWordAtPosition(position)?.word ?? "");
      const answer = await askClangd(model, token, (...args) => call("hover", ...args), position);
      // A variable may well be called `step` or `length`.
      const isOwnName = /^#* ?(variable|param|field)/.test(answer?.markdown ?? "");
      if (builtin && !isOwnName)
        return {
          contents: [
            { value: `\`\`\`${OPENCL}\n${builtin.signature ?? builtin.name}\n\`\`\`` },
            { value: describeBuiltin(builtin).replace(/[*_<]/g, "\\$&") },
          ],
        };
      return answer?.markdown ? { contents: [{ value: answer.markdown }] } : undefined;
    },
  });

  monaco.languages.registerSignatureHelpProvider(OPENCL, {
    signatureHelpTriggerCharacters: ["(", ","],
    async provideSignatureHelp(model, position, token) {
      const answer = await askClangd(model, token, (...args) => call("signature", ...args), position);
      const signatures = answer?.signatures.map(({ label, parameters }) => ({
        label,
        parameters: parameters.map((span) => ({ label: span })),
      }));
      return answer && signatures && { value: { ...answer, signatures }, dispose() {} };
    },
  });

  monaco.languages.registerDefinitionProvider(OPENCL, {
    async provideDefinition(model, position, token) {
      const answer = await askClangd(model, token, (...args) => call("definition", ...args), position);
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
      if (model) reveal({ file: nameOf(model), line, column });
      return model !== null;
    },
  });

  monaco.languages.registerDocumentSymbolProvider(OPENCL, {
    async provideDocumentSymbols(model, token) {
      const answer = await askClangd(model, token, (...args) => call("outline", ...args));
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
      // Unlike the others, this one was asked for, so a failure is worth a word.
      return (await askClangd(model, token, (...args) => call("format", ...args).catch(report)))?.edits;
    },
  });
}
