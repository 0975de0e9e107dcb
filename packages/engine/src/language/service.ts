import { badInput, type Diagnostic, type ResultOf } from "@clplay/protocol";
import { offsetAt, type Spot, spotAt } from "@clplay/source/assist";
import { builtins } from "@clplay/source/builtins";
import { LRUCache } from "lru-cache";
import type { CompletionList, DocumentSymbol, MarkupContent, SignatureHelp } from "vscode-languageserver-types";
import { sha256 } from "../build/prepared-program.ts";
import type { DeviceCatalog } from "../drivers/catalog.ts";
import { type Project, surroundingsAt } from "../project/includes.ts";
import { unlessAborted } from "../promises.ts";
import { asWritten, completionsOf, outlineOf } from "./answers.ts";
import type { Clangd } from "./clangd.ts";
import { ClangdQueue, stale } from "./clangd-queue.ts";
import { CleanBodies } from "./clean-bodies.ts";
import { componentItems, includeItems } from "./completion.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { formatted } from "./format.ts";
import { openView } from "./open-view.ts";
import { preprocess } from "./preprocess.ts";
import { signaturesOf } from "./signatures.ts";
import { type At, declarationsAt } from "./symbols.ts";
import { asEdited, isOpenClText, type Unit, unitOf } from "./unit.ts";
import { View } from "./view.ts";

const DEFAULT_SECONDS = 20;

export interface Program {
  project: Project;
  /** The device's id. */
  device: string;
  timeoutSeconds?: number;
}
/** `file` is one of the document's. */
export type InFile = Program & { file: string };
export type AtPlace = InFile & At;

const secondsOf = ({ timeoutSeconds = DEFAULT_SECONDS }: Pick<Program, "timeoutSeconds">) => timeoutSeconds;

const spotIn = (text: string, { line, column }: At): Spot => spotAt(text, offsetAt(text, line, column));

/** Answers one client's questions about its text. */
export class LanguageService {
  private readonly queue: ClangdQueue;
  private readonly analyses = new LRUCache<string, Diagnostic[]>({ max: 32 });
  private readonly cleanBodies = new CleanBodies();
  private readonly newestEdits = new LRUCache<string, AbortController>({ max: 256 });

  constructor(
    private readonly catalog: DeviceCatalog,
    closed: Promise<unknown>,
  ) {
    this.queue = new ClangdQueue(catalog.scheduler.cpuLoad);
    void closed.then(() => this.queue.release());
  }

  /** Analyses of one lane replace each other. */
  async analyze(program: Program, cancelled: AbortSignal, lane = ""): Promise<ResultOf<"analyze">> {
    this.newestEdits.get(lane)?.abort(stale());
    const edit = new AbortController();
    this.newestEdits.set(lane, edit);
    const signal = AbortSignal.any([edit.signal, cancelled]);
    const unit = await this.unitFor(program);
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
    const job = { key, isTrusted, seconds: secondsOf(program), signal, isNewestEdit: true, work };
    return { diagnostics: this.analyses.get(key) ?? (await unlessAborted(this.queue.run(job), signal)) };
  }

  async complete(place: AtPlace, signal: AbortSignal): Promise<ResultOf<"complete">> {
    const { unit, path } = (await this.fileFor(place)) ?? {};
    if (!unit || !path) return { items: [], incomplete: false };
    const spot = spotIn(unit.files.get(path) ?? "", place);
    if (spot.kind === "include") return { items: includeItems(place.project, unit, path, spot), incomplete: false };
    return this.inView(place, unit, path, signal, async (clangd, view) => {
      const list = await clangd.ask<CompletionList>(view, "completion", { position: view.positionOf(place) });
      const own = completionsOf(list, unit);
      if (spot.kind !== "member" || own.items.some(({ kind }) => kind === "field")) return own;
      return { items: await componentItems(clangd, view, place.line, spotIn(view.ownText, place)), incomplete: false };
    });
  }

  async signature(place: AtPlace, signal: AbortSignal) {
    const ask = (clangd: Clangd, view: View) =>
      clangd.ask<SignatureHelp>(view, "signatureHelp", { position: view.positionOf(place) });
    return signaturesOf(await this.inFile(place, signal, ask));
  }

  async hover(place: AtPlace, signal: AbortSignal): Promise<ResultOf<"hover">> {
    const answer = await this.inFile(place, signal, async (clangd, view) => {
      const hover = await clangd.ask<{ contents: MarkupContent }>(view, "hover", { position: view.positionOf(place) });
      if (!hover) return {};
      const { word } = spotIn(view.ownText, place);
      const isOwn = builtins.has(word) && (await declarationsAt(clangd, view, place, word)).length > 0;
      return { markdown: asWritten(clangd.withoutPaths(view, hover.contents.value)), ...(isOwn && { isOwn }) };
    });
    return answer ?? {};
  }

  async definition(place: AtPlace, signal: AbortSignal): Promise<ResultOf<"definition">> {
    const answer = await this.inFile(place, signal, async (clangd, view) => {
      const { pathOf, nameOf, files } = view.unit;
      const names = new Map(Object.keys(place.project.document.files).map((name) => [pathOf(name), name]));
      const found = await declarationsAt(clangd, view, place, spotIn(view.ownText, place).word);
      const outside = found.flatMap(({ path, range }) => {
        const text = names.has(path) ? undefined : (files.get(path) ?? surroundingsAt(place.project, path)?.read(path));
        return text === undefined ? [] : { file: nameOf(path), range, text };
      });
      const places = found.flatMap(({ path, range }) =>
        names.has(path) ? { file: String(names.get(path)), range } : [],
      );
      return { places, ...(outside.length > 0 && { outside }) };
    });
    return answer ?? { places: [] };
  }

  async outline(question: InFile, signal: AbortSignal): Promise<ResultOf<"outline">> {
    const symbols = await this.inFile(question, signal, async (clangd, view) =>
      outlineOf(await clangd.ask<DocumentSymbol[]>(view, "documentSymbol"), view),
    );
    return { symbols: symbols ?? [] };
  }

  async format(question: InFile, signal: AbortSignal, style?: string): Promise<ResultOf<"format">> {
    if (!isAboutOpenCl(question)) return { edits: [] };
    const { document, isTrusted = false } = question.project;
    const text = asEdited(String(document.files[question.file]));
    return this.run(question, { key: sha256(text), isTrusted }, signal, (clangd) => formatted(clangd, text, style));
  }

  async preprocess(program: Program, signal: AbortSignal): Promise<ResultOf<"preprocess">> {
    const unit = await this.unitFor(program);
    return { text: unit ? await preprocess(unit, secondsOf(program), signal) : "" };
  }

  /** Gives a piece of work this client's clangd, in its turn and within the time. */
  run<Result>(
    limit: Pick<Program, "timeoutSeconds">,
    { key, isTrusted }: Pick<Unit, "key" | "isTrusted">,
    signal: AbortSignal,
    work: (clangd: Clangd) => Promise<Result>,
  ): Promise<Result> {
    return this.queue.run({ key, isTrusted, seconds: secondsOf(limit), signal, work });
  }

  private async unitFor({ project, device: id }: Program, main = project.document.main) {
    const device = await this.catalog.device(id);
    const document = { ...project.document, main };
    return isOpenClText(document, main) ? unitOf({ ...project, document }, device) : undefined;
  }

  private async fileFor(question: InFile) {
    const ofMain = isAboutOpenCl(question) && (await this.unitFor(question));
    if (!ofMain) return undefined;
    const path = ofMain.pathOf(question.file);
    // A file that the main one does not include is read by itself.
    const unit = ofMain.files.has(path) ? ofMain : await this.unitFor(question, question.file);
    return unit && { unit, path };
  }

  private async inFile<Result>(question: InFile & Partial<At>, signal: AbortSignal, ask: Ask<Result>) {
    const file = await this.fileFor(question);
    return file ? this.inView(question, file.unit, file.path, signal, ask) : null;
  }

  private inView<Result>(
    question: InFile & Partial<At>,
    unit: Unit,
    path: string,
    signal: AbortSignal,
    ask: Ask<Result>,
  ) {
    return this.run(question, unit, signal, async (clangd) => {
      const { files } = this.cleanBodies.abridge(unit, path === unit.main ? question.line : 0);
      if (path !== unit.main) files.set(path, unit.files.get(path) ?? "");
      return ask(clangd, await openView(clangd, unit, path, files));
    });
  }
}

type Ask<Result> = (clangd: Clangd, view: View) => Promise<Result>;

function isAboutOpenCl({ project: { document }, file }: InFile): boolean {
  if (!Object.hasOwn(document.files, file)) throw badInput(`"${file}" is not among the document's files`);
  return isOpenClText(document, document.main) && isOpenClText(document, file);
}
