import { type EditorHost, EditorSession } from "@clplay/engine/editor/session";
import { type EditorSettings, readSettings } from "@clplay/engine/editor/settings";
import type { Engine } from "@clplay/engine/engine";
import { messageOf } from "@clplay/protocol";
import { COMPLETION_TRIGGERS, SIGNATURE_TRIGGERS } from "@clplay/source/assist";
import {
  type ClientCapabilities,
  createConnection,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { version } from "../installation.ts";
import { Documents, pathOf } from "./documents.ts";
import { SEVERITIES } from "./kinds.ts";
import { answerRequests } from "./requests.ts";

const CAPABILITIES: ServerCapabilities = {
  // With whole texts, no slip in an editor's columns can leave the two sides with different ones.
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
  completionProvider: { triggerCharacters: COMPLETION_TRIGGERS },
  signatureHelpProvider: { triggerCharacters: SIGNATURE_TRIGGERS },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  documentFormattingProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

interface Options extends Pick<EditorHost, "chooseDevice"> {
  /** What the command line has set. */
  defaults: EditorSettings;
  trustsAll: boolean;
}

/** Speaks LSP on standard input and output. The process ends when the editor does. */
export function startLanguageServer(engine: Engine, { chooseDevice, defaults, trustsAll }: Options): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new Documents();
  const warn = (message: string) =>
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: `clplay: ${message}`,
    });
  const session = new EditorSession(engine, {
    chooseDevice,
    tell: warn,
    publish(file, problems) {
      const { uri, version } = documents.idOf(file);
      const diagnostics = problems.map(({ range, message, severity, source, notes }) => ({
        range: documents.range(file, range),
        message,
        source,
        severity: SEVERITIES[severity],
        relatedInformation: notes.map((note) => ({ location: documents.location(note), message: note.message })),
      }));
      void connection.sendDiagnostics({ uri, version: version ?? undefined, diagnostics });
    },
  });

  /** Neovim and VS Code send all their settings, and Helix only the server's. Faulty ones leave the last in force. */
  function configure(given: unknown): void {
    if (typeof given !== "object" || given === null || Object.keys(given).length === 0) return;
    try {
      const own = "clplay" in given ? given.clplay : given;
      session.configure({ settings: readSettings(Object(own), defaults) });
    } catch (error) {
      warn(messageOf(error));
    }
  }

  let client: ClientCapabilities = {};
  const foldersOf = (folders: { uri: string }[]) =>
    folders.flatMap(({ uri }) => (uri.startsWith("file:") ? pathOf(uri).replace(/(?<=[^:])\/$/, "") : []));

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    client = capabilities;
    const folders = foldersOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    session.configure({ folders, trustsAll, settings: defaults });
    configure(initializationOptions);
    answerRequests({ connection, session, documents, client, warn });
    return { capabilities: CAPABILITIES, serverInfo: { name: "clplay", version } };
  });
  connection.onInitialized(() => {
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const kept = session.state.folders.filter((folder) => !foldersOf(removed).includes(folder));
      session.configure({ folders: [...kept, ...foldersOf(added)] });
    });
  });
  connection.onDidChangeConfiguration(({ settings }) => configure(settings));
  connection.onDidOpenTextDocument(({ textDocument }) => {
    const { uri, text, languageId } = textDocument;
    session.open(documents.put(textDocument), { path: pathOf(uri), text, isOpenCl: languageId === "opencl" });
  });
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) => {
    const text = contentChanges.at(-1)?.text;
    if (text !== undefined) session.edit(documents.put({ ...textDocument, text }), text);
  });
  connection.onDidSaveTextDocument(() => session.diskChanged());
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    // Its last diagnostics must still go to the editor's own address for it.
    session.close(documents.fileOf(uri));
    documents.delete(uri);
  });
  connection.listen();
}
