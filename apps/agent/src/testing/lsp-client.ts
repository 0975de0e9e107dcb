import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { vi } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";

const CAPABILITIES = { workspace: { workspaceEdit: { documentChanges: true } } };

/** As an editor applies them: lines end in LF or CRLF, and columns count UTF-16 units. */
export function withEdits(text, edits) {
  const offsetOf = ({ line, character }) =>
    text.split("\n", line).reduce((sum, { length }) => sum + length + 1, character);
  return edits
    .map(({ range, newText }) => [offsetOf(range.start), offsetOf(range.end), newText])
    .sort(([a], [b]) => b - a)
    .reduce((rest, [start, end, newText]) => rest.slice(0, start) + newText + rest.slice(end), text);
}

/** An editor with one folder of a sandbox open. Files go by their names in the sandbox. */
export async function startEditor(sandbox, folder, settings = {}, options = {}) {
  const child = sandbox.spawn(["lsp", "--stdio"], options);
  const connection = createMessageConnection(child.stdout, child.stdin);
  const uriOf = (name) => (name.startsWith("untitled:") ? name : pathToFileURL(sandbox.path(name)).href);
  const nameOf = (uri) => (uri.startsWith("untitled:") ? uri : relative(sandbox.cwd, fileURLToPath(uri)));
  const [texts, published, messages] = [new Map(), new Map(), []];
  let version = 0;
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    published.set(nameOf(uri), [...(published.get(nameOf(uri)) ?? []), diagnostics]);
  });
  connection.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  connection.listen();
  await connection.sendRequest("initialize", {
    rootUri: uriOf(folder),
    capabilities: CAPABILITIES,
    initializationOptions: settings,
  });
  const textOf = (name) => texts.get(name) ?? readFileSync(sandbox.path(name), "utf8");

  const editor = {
    child,
    connection,
    messages,
    published,
    /** Opens a file, or changes its text. */
    set(name, text = textOf(name)) {
      const textDocument = { uri: uriOf(name), version: ++version };
      const languageId = name.endsWith(".h") ? "c" : "opencl";
      if (texts.has(name))
        connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
      else connection.sendNotification("textDocument/didOpen", { textDocument: { ...textDocument, languageId, text } });
      texts.set(name, text);
    },
    close(...names) {
      for (const name of names.length > 0 ? names : [...texts.keys()]) {
        texts.delete(name);
        connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
      }
    },
    configure: (clplay) => connection.sendNotification("workspace/didChangeConfiguration", { settings: { clplay } }),
    /** Asks at the `§` of a piece of the file's text. */
    ask(method, name, piece = "§", rest = {}) {
      if (!texts.has(name)) editor.set(name);
      const start = textOf(name).indexOf(piece.replace("§", ""));
      if (start < 0) throw new Error(`${name} has no ${piece}`);
      const above = textOf(name)
        .slice(0, start + piece.indexOf("§"))
        .split("\n");
      const position = { line: above.length - 1, character: above.at(-1).length };
      const full = method.includes("/") ? method : `textDocument/${method}`;
      return connection.sendRequest(full, { textDocument: { uri: uriOf(name) }, position, ...rest });
    },
    /** The new texts of the files that it changes. */
    async rename(name, piece, newName) {
      const { documentChanges } = await editor.ask("rename", name, piece, { newName });
      return Object.fromEntries(
        documentChanges.map(({ textDocument: { uri }, edits }) => [nameOf(uri), withEdits(textOf(nameOf(uri)), edits)]),
      );
    },
    places: (locations) => locations.map(({ uri, range }) => `${nameOf(uri)}:${range.start.line + 1}`).sort(),
    problems: (name) =>
      published
        .get(name)
        ?.at(-1)
        .map(({ range, source, message }) => `${range.start.line + 1} ${source}: ${message}`),
    until: (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 }),
  };
  return editor;
}
