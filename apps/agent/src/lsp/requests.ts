import { type Questions, questionsAbout } from "@clplay/engine/editor/questions";
import type { EditorSession } from "@clplay/engine/editor/session";
import { badInput, ClplayError, isErrorOf, messageOf } from "@clplay/protocol";
import {
  type CancellationToken,
  type ClientCapabilities,
  CompletionTriggerKind,
  type Connection,
  InsertTextFormat,
  LSPErrorCodes,
  type Position,
  ResponseError,
  SymbolKind,
  type TextDocumentIdentifier,
} from "vscode-languageserver/node";
import type { Documents } from "./documents.ts";
import { COMPLETION_KINDS, SYMBOL_KINDS } from "./kinds.ts";

interface Asked {
  textDocument: TextDocumentIdentifier;
  position?: Position;
}

interface Context extends Questions {
  file: string;
  at: { line: number; column: number };
}

interface Needs {
  connection: Connection;
  session: EditorSession;
  documents: Documents;
  client: ClientCapabilities;
  warn(message: string): void;
}

export function answerRequests({ connection, session, documents, client, warn }: Needs): void {
  const answer =
    <Params extends Asked, Result>(work: (context: Context, params: Params) => Promise<Result> | Result) =>
    async (params: Params, token: CancellationToken) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort(new ClplayError("cancelled", "Cancelled.")));
      try {
        const file = documents.fileOf(params.textDocument.uri);
        const questions = questionsAbout(session, file, stop.signal);
        const at = documents.at(file, params.position ?? { line: 0, character: 0 });
        return (questions && (await work({ ...questions, file, at }, params))) ?? null;
      } catch (error) {
        const code = isErrorOf(error, "cancelled") ? LSPErrorCodes.RequestCancelled : LSPErrorCodes.RequestFailed;
        throw new ResponseError(code, messageOf(error));
      }
    };

  function editsOf(file: string, edits: Parameters<Documents["edits"]>[1]) {
    if (documents.hasLoneReturn(file)) throw badInput(`Nothing was changed: ${file} has lines that end in CR alone.`);
    return documents.edits(file, edits);
  }

  connection.onCompletion(
    answer(async ({ complete, at }, { position, context }) => {
      const found = await complete(at, context?.triggerKind === CompletionTriggerKind.TriggerCharacter);
      if (!found) return null;
      const range = { start: { ...position, character: position.character - found.typed.length }, end: position };
      const takesSnippets = client.textDocument?.completion?.completionItem?.snippetSupport;
      const items = found.items
        .filter(({ kind }) => takesSnippets || kind !== "snippet")
        .map(({ kind, insertText, ...rest }) => ({
          ...rest,
          kind: COMPLETION_KINDS[kind],
          textEdit: { range, newText: insertText },
          insertTextFormat: kind === "snippet" ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
        }));
      return { items, isIncomplete: found.incomplete };
    }),
  );

  connection.onHover(
    answer(async ({ hover, at }) => {
      const value = await hover(at);
      return value ? { contents: { kind: "markdown" as const, value } } : null;
    }),
  );

  connection.onSignatureHelp(
    answer(async ({ signature, at }) => {
      const help = await signature(at);
      if (!help?.signatures.length) return null;
      const takesOffsets =
        client.textDocument?.signatureHelp?.signatureInformation?.parameterInformation?.labelOffsetSupport;
      const signatures = help.signatures.map(({ label, parameters }) => ({
        label,
        parameters: parameters.map((span) => ({ label: takesOffsets ? span : label.slice(...span) })),
      }));
      return { ...help, signatures };
    }),
  );

  connection.onDefinition(
    answer(async ({ definition, at }) => (await definition(at)).map((place) => documents.location(place))),
  );

  connection.onReferences(
    answer(async ({ references, at }, { context }) =>
      (await references(at))
        .filter((use) => context.includeDeclaration || !use.isDeclaration)
        .map((use) => documents.location(use)),
    ),
  );

  connection.onDocumentSymbol(
    answer(async ({ outline, file }) =>
      (await outline())?.map(({ name, kind, detail, range, nameRange }) => ({
        name,
        detail,
        kind: SYMBOL_KINDS[kind] ?? SymbolKind.Variable,
        range: documents.range(file, range),
        selectionRange: documents.range(file, nameRange),
      })),
    ),
  );

  connection.onDocumentFormatting(
    answer(async ({ format, file }) => {
      const { version } = documents.idOf(file);
      const edits = await format();
      // These edits carry no version, so the editor could not tell.
      if (documents.idOf(file).version !== version)
        throw badInput("Nothing was formatted, since the text changed meanwhile.");
      return editsOf(file, edits);
    }),
  );

  connection.onPrepareRename(
    answer(({ wordAt, at, file }) => {
      const found = wordAt(at);
      return found && { range: documents.range(file, found.range), placeholder: found.word };
    }),
  );

  connection.onRenameRequest(
    answer(async ({ rename, at }, { newName: text }) => {
      const { uses, warnings } = await rename(at, text);
      const documentChanges = [...new Set(uses.map(({ file }) => file))].map((file) => ({
        textDocument: documents.idOf(file),
        edits: editsOf(
          file,
          uses.filter((use) => use.file === file).map(({ range }) => ({ range, text })),
        ),
      }));
      for (const warning of warnings) warn(warning);
      if (client.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
      return {
        changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])),
      };
    }),
  );

  connection.onRequest(
    "clplay/commandLine",
    answer(({ commandLine }) => commandLine),
  );
}
