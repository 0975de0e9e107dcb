import { badInput, type Diagnostic, type ParamsOf, type ProgramParams, type ResultOf } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import type {
  CompletionList,
  DocumentSymbol,
  Location,
  MarkupContent,
  SignatureHelp,
} from "vscode-languageserver-types";
import { sha256 } from "../build/prepared-program.ts";
import type { DeviceCatalog } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import { unlessAborted } from "../promises.ts";
import { asWritten, completionsOf, outlineOf } from "./answers.ts";
import type { Clangd } from "./clangd.ts";
import { ClangdQueue, stale } from "./clangd-queue.ts";
import { CleanBodies } from "./clean-bodies.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { preprocess } from "./preprocess.ts";
import { signaturesOf } from "./signatures.ts";
import { asEdited, isOpenClText, unitOf } from "./unit.ts";
import { rangeOf, View } from "./view.ts";

const DEFAULT_SECONDS = 20;

const secondsOf = ({ timeoutSeconds = DEFAULT_SECONDS }: ProgramParams) => timeoutSeconds;

/** Answers one client's questions about its text. */
export class LanguageService {
  private readonly queue: ClangdQueue;
  private readonly analyses = new LRUCache<string, Diagnostic[]>({ max: 32 });
  private readonly cleanBodies = new CleanBodies();
  private newestEdit?: AbortController;

  constructor(
    private readonly catalog: DeviceCatalog,
    private readonly projectOf: (params: ProgramParams) => Project,
    closed: Promise<unknown>,
  ) {
    this.queue = new ClangdQueue(catalog.scheduler.cpuLoad);
    void closed.then(() => this.queue.release());
  }

  async analyze(params: ProgramParams, cancelled: AbortSignal): Promise<ResultOf<"analyze">> {
    this.newestEdit?.abort(stale());
    const edit = new AbortController();
    this.newestEdit = edit;
    cancelled.addEventListener("abort", () => edit.abort(cancelled.reason));
    const { signal } = edit;
    const unit = await this.unitFor(params);
    cancelled.throwIfAborted();
    signal.throwIfAborted();
    if (!unit) return { diagnostics: [] };
    const { key, isTrusted } = unit;
    this.queue.outdate(key);
    const work = async (clangd: Clangd) => {
      const { files, learnFrom } = this.cleanBodies.abridge(unit);
      const diagnostics = await diagnosticsOf(clangd, new View(unit, unit.main, files));
      learnFrom(diagnostics);
      if (unit.isComplete) this.analyses.set(key, diagnostics);
      return diagnostics;
    };
    const job = { key, isTrusted, seconds: secondsOf(params), signal, isNewestEdit: true, work };
    return { diagnostics: this.analyses.get(key) ?? (await unlessAborted(this.queue.run(job), signal)) };
  }

  async complete(params: ParamsOf<"complete">, signal: AbortSignal) {
    return completionsOf(await this.askAt<CompletionList>("completion", params, signal));
  }

  async signature(params: ParamsOf<"signature">, signal: AbortSignal) {
    return signaturesOf(await this.askAt<SignatureHelp>("signatureHelp", params, signal));
  }

  async hover(params: ParamsOf<"hover">, signal: AbortSignal): Promise<ResultOf<"hover">> {
    const markdown = await this.inFile(params, signal, async (clangd, view) => {
      const hover = await clangd.ask<{ contents: MarkupContent }>(view, "hover", { position: view.positionOf(params) });
      return hover && asWritten(clangd.withoutPaths(view, hover.contents.value));
    });
    return markdown ? { markdown } : {};
  }

  async definition(params: ParamsOf<"definition">, signal: AbortSignal): Promise<ResultOf<"definition">> {
    const places = await this.inFile(params, signal, async (clangd, view) => {
      const names = new Map(Object.keys(params.document.files).map((name) => [view.unit.pathOf(name), name]));
      const locations = await clangd.ask<Location[]>(view, "definition", { position: view.positionOf(params) });
      return (locations ?? []).flatMap((location) => {
        const place = clangd.locate(view, location);
        const file = place && names.get(place.path);
        return file ? { file, range: place.range } : [];
      });
    });
    return { places: places ?? [] };
  }

  async outline(params: ParamsOf<"outline">, signal: AbortSignal): Promise<ResultOf<"outline">> {
    const symbols = await this.inFile(params, signal, async (clangd, view) =>
      outlineOf(await clangd.ask<DocumentSymbol[]>(view, "documentSymbol"), view),
    );
    return { symbols: symbols ?? [] };
  }

  async format(params: ParamsOf<"format">, signal: AbortSignal): Promise<ResultOf<"format">> {
    if (!isAboutOpenCl(params)) return { edits: [] };
    const text = asEdited(String(params.document.files[params.file]));
    const work = (clangd: Clangd) => clangd.format(text);
    const { isTrusted = false } = this.projectOf(params);
    const edits = await this.queue.run({ key: sha256(text), isTrusted, seconds: secondsOf(params), signal, work });
    return { edits: (edits ?? []).map(({ range, newText }) => ({ range: rangeOf(range), text: newText })) };
  }

  async preprocess(params: ProgramParams, signal: AbortSignal): Promise<ResultOf<"preprocess">> {
    const unit = await this.unitFor(params);
    return { text: unit ? await preprocess(unit, secondsOf(params), signal) : "" };
  }

  private async unitFor(params: ProgramParams, main = params.document.main) {
    const { device } = await this.catalog.target(params.device);
    const project = this.projectOf({ ...params, document: { ...params.document, main } });
    return isOpenClText(project.document, main) ? unitOf(project, device) : undefined;
  }

  private askAt<Result>(method: string, params: ParamsOf<"hover">, signal: AbortSignal) {
    return this.inFile(params, signal, (clangd, view) =>
      clangd.ask<Result>(view, method, { position: view.positionOf(params) }),
    );
  }

  private async inFile<Result>(
    params: ParamsOf<"outline"> & { line?: number },
    signal: AbortSignal,
    ask: (clangd: Clangd, view: View) => Promise<Result>,
  ): Promise<Result | null> {
    const ofMain = isAboutOpenCl(params) && (await this.unitFor(params));
    if (!ofMain) return null;
    const path = ofMain.pathOf(params.file);
    // A file that the main one does not include is read by itself.
    const unit = ofMain.files.has(path) ? ofMain : await this.unitFor(params, params.file);
    if (!unit) return null;
    const work = (clangd: Clangd) => {
      const abridged = path === unit.main ? this.cleanBodies.abridge(unit, params.line) : undefined;
      return ask(clangd, new View(unit, path, abridged?.files));
    };
    return this.queue.run({ key: unit.key, isTrusted: unit.isTrusted, seconds: secondsOf(params), signal, work });
  }
}

function isAboutOpenCl({ document, file }: ParamsOf<"outline">): boolean {
  if (!Object.hasOwn(document.files, file)) throw badInput(`"${file}" is not among the document's files`);
  return isOpenClText(document, document.main) && isOpenClText(document, file);
}
