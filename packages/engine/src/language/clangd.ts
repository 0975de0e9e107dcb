import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import { ClplayError } from "@clplay/protocol";
import { createMessageConnection, ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type { Diagnostic, Location, SemanticTokens, SemanticTokensLegend, TextEdit } from "vscode-languageserver-types";
import { sha256 } from "../build/prepared-program.ts";
import { ARGUMENTS, CAPABILITIES, STYLE } from "./clangd-settings.ts";
import { ToolProcess } from "./tool-process.ts";
import { Tree } from "./tree.ts";
import { type View, withoutSuffixes } from "./view.ts";

interface OpenFile {
  flags: string;
  text: string;
  diagnostics?: Diagnostic[];
}

interface InitializeResult {
  capabilities: { semanticTokensProvider?: { legend: SemanticTokensLegend } };
}

const MAX_OPEN_FILES = 8;

const uriOf = (path: string) => pathToFileURL(path).href;

/** One clangd process. It does one thing at a time, and so must its caller. */
export class Clangd {
  /** Rejects with the cause once the process has ended. */
  readonly lost: Promise<never>;
  private readonly folder = scratchFolder("clangd");
  private readonly tree = new Tree(this.folder);
  private readonly process: ToolProcess;
  private readonly connection: MessageConnection;
  private readonly ready: Promise<InitializeResult | null>;
  private readonly open = new Map<string, OpenFile>();

  constructor(
    path: string,
    readonly isTrusted: boolean,
  ) {
    writeFileSync(join(this.folder, ".clang-format"), STYLE);
    this.process = new ToolProcess("clangd", path, ARGUMENTS, this.folder, isTrusted);
    this.connection = createMessageConnection(this.process.child.stdout, this.process.child.stdin);
    this.connection.onNotification(
      "textDocument/publishDiagnostics",
      ({ uri, version, diagnostics }: { uri: string; version?: number; diagnostics: Diagnostic[] }) => {
        const file = this.open.get(fileURLToPath(uri));
        // Closing a file publishes an empty list, which has no version.
        if (file && version !== undefined) file.diagnostics = diagnostics;
      },
    );
    this.connection.listen();
    this.lost = this.process.gone.then((ending) => {
      this.connection.dispose();
      removeFolder(this.folder);
      throw this.process.failure(ending);
    });
    this.ready = this.request("initialize", { processId: null, rootUri: null, capabilities: CAPABILITIES });
    for (const promise of [this.lost, this.ready]) promise.catch(() => {});
  }

  get isAlive(): boolean {
    return this.process.isAlive;
  }

  kill(): void {
    this.process.kill();
  }

  async diagnose(view: View): Promise<Diagnostic[]> {
    const path = await this.show(view, true);
    await this.request("sync", null);
    const diagnostics = this.open.get(path)?.diagnostics;
    if (!diagnostics) throw new ClplayError("failed", `clangd could not parse ${view.unit.nameOf(view.path)}.`);
    return diagnostics;
  }

  async ask<Result>(view: View, method: string, params: object = {}): Promise<Result | null> {
    const uri = uriOf(await this.show(view, false));
    return this.request(`textDocument/${method}`, { textDocument: { uri }, ...params });
  }

  /** clangd prefers its index's places to the text's own, and would give those of other programs and older texts. */
  async askAlone<Result>(view: View, method: string, params: object): Promise<Result | null> {
    for (const path of [...this.open.keys()]) if (path !== this.tree.copyOf(view.openedAs)) await this.empty(path);
    await this.show(view, true);
    return this.ask(view, method, params);
  }

  /** Under a name of its own, since clangd picks the language to format by the extension. `styles` go outermost first. */
  async format(text: string, styles: string[]): Promise<TextEdit[] | null> {
    let folder = this.folder;
    for (const style of styles) {
      folder = join(folder, `style-${sha256(style).slice(0, 16)}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, ".clang-format"), style);
    }
    const path = join(folder, "format.cl");
    await this.ready;
    // Opening a file always parses it, and changing it does not.
    await this.send(path, "", ["-xcl"], false);
    await this.send(path, text, ["-xcl"], false);
    return this.request("textDocument/formatting", { textDocument: { uri: uriOf(path) }, options: {} });
  }

  /** The lines of the view's text, from 0, in branches that are not taken. clangd colours those as comments. */
  async skippedLines(view: View): Promise<Set<number>> {
    const { data = [] } = (await this.ask<SemanticTokens>(view, "semanticTokens/full")) ?? {};
    const comment = (await this.ready)?.capabilities.semanticTokensProvider?.legend.tokenTypes.indexOf("comment");
    const lines = new Set<number>();
    for (let [at, line] = [0, 0]; at < data.length; at += 5) {
      line += data[at] ?? 0;
      if (data[at + 3] === comment) lines.add(line);
    }
    return lines;
  }

  locate(view: View, { uri, range }: Location) {
    return view.locate(this.tree.originalOf(fileURLToPath(uri)), range);
  }

  withoutPaths(view: View, text: string): string {
    return this.tree.withoutPaths(withoutSuffixes(text), view.unit);
  }

  private async show(view: View, wantDiagnostics: boolean): Promise<string> {
    const path = this.tree.copyOf(view.openedAs);
    await this.ready;
    this.tree.update(view.filesToWrite, view.unit.folders);
    await this.send(path, view.text, this.tree.flagsFor(view.unit), wantDiagnostics);
    return path;
  }

  private async send(path: string, text: string, flags: string[], wantDiagnostics: boolean): Promise<void> {
    const textDocument = { uri: uriOf(path), version: 1 };
    const file = this.open.get(path);
    if (file?.flags === flags.join("\0")) {
      if (file.text === text && (file.diagnostics || !wantDiagnostics)) return;
      this.open.set(path, { flags: file.flags, text });
      return this.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }], wantDiagnostics });
    }
    const [oldest] = this.open.keys();
    if (file) await this.close(path);
    else if (oldest && this.open.size >= MAX_OPEN_FILES) await this.close(oldest);
    const command = { workingDirectory: this.folder, compilationCommand: ["clang", ...flags, path] };
    await this.notify("workspace/didChangeConfiguration", {
      settings: { compilationDatabaseChanges: { [path]: command } },
    });
    this.open.set(path, { flags: flags.join("\0"), text });
    await this.notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId: "opencl", text } });
  }

  /** What clangd has indexed of a file stays until it has diagnosed another text, also after the file is closed. */
  private async empty(path: string): Promise<void> {
    const flags = this.open.get(path)?.flags.split("\0");
    if (flags) await this.send(path, ";", flags, true);
  }

  private async close(path: string): Promise<void> {
    await this.empty(path);
    this.open.delete(path);
    return this.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
  }

  private async notify(method: string, params: object): Promise<void> {
    try {
      await this.connection.sendNotification(method, params);
    } catch {
      await this.lost;
    }
  }

  /** clangd refuses a place outside the text, for which there is no answer. Any other failure is the process's. */
  private async request<Result>(method: string, params: object | null): Promise<Result | null> {
    try {
      return await this.connection.sendRequest<Result>(method, ...(params ? [params] : []));
    } catch (error) {
      const isRefusal = error instanceof ResponseError && this.isAlive && error.code !== ErrorCodes.MessageWriteError;
      return isRefusal ? null : this.lost;
    }
  }
}
