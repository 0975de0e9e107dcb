import { isInside } from "@clplay/jobs/disk";
import type { DeviceHint } from "@clplay/protocol";
import { folderOf } from "@clplay/protocol/paths";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { LanguageService } from "../language/service.ts";
import { FileWatcher } from "../project/watch.ts";
import { type OpenFile, OpenFiles } from "./files.ts";
import { LiveProgram, type Tools } from "./live-program.ts";
import type { Problem } from "./problems.ts";
import { EditorProgram, type EditorState } from "./program.ts";
import { Programs } from "./programs.ts";

/** An edit can add or remove an include. That is looked into once both compilers have had their start. */
const SETTLE_MS = 400;
/** A checkout or a build changes many files in a row. */
const DISK_SETTLE_MS = 50;

export interface EditorHost {
  /** Gives all the problems of one file. */
  publish(file: string, problems: Problem[]): void;
  tell(message: string): void;
  chooseDevice(setting?: string, hint?: DeviceHint): Promise<Target>;
}

/** One editor's open files, the programs that they belong to, and what the compilers say of those. */
export class EditorSession {
  readonly state: EditorState = { open: new OpenFiles(), settings: {}, folders: [], trustsAll: false };
  readonly programs = new Programs(this.state);
  readonly tools: Tools;
  /** By their origins' paths. */
  private readonly live = new Map<string, LiveProgram>();
  private readonly watcher = new FileWatcher(() => this.diskChanged());
  private readonly targets = new Map<string, Promise<Target>>();
  private published = new Map<string, Problem[]>();
  private settling?: NodeJS.Timeout;

  constructor(
    { catalog, builds }: Engine,
    private readonly host: EditorHost,
  ) {
    const told = new Set<string>();
    this.tools = {
      builds,
      lanes: builds.createLanes(),
      // The session lasts as long as the process, and clangd does not outlive that.
      language: new LanguageService(catalog, new Promise(() => {})),
      targetOf: ({ project }) => this.targetFor(project.document.device),
      timeoutSeconds: () => this.state.settings.timeoutSeconds,
      tell: (message) => told.has(message) || (told.add(message) && host.tell(message)),
    };
  }

  configure(changes: Partial<Omit<EditorState, "open">>): void {
    const { device } = this.state.settings;
    Object.assign(this.state, changes);
    this.programs.forgetDisk();
    this.reconcile(device !== this.state.settings.device);
  }

  open(file: string, content: OpenFile): void {
    this.state.open.put(file, content);
    this.programs.forgetDisk();
    this.reconcile();
  }

  edit(file: string, text: string): void {
    const content = this.state.open.get(file);
    if (!content) return;
    this.state.open.put(file, { ...content, text });
    for (const live of this.live.values())
      if (live.files.has(file)) live.compile(this.programAt(live), live.homes.includes(file));
    this.settle(SETTLE_MS);
  }

  close(file: string): void {
    this.state.open.delete(file);
    this.reconcile();
  }

  diskChanged(): void {
    this.programs.forgetDisk();
    this.settle(DISK_SETTLE_MS);
  }

  /** The program in which an open file is read. A C header that no kernel uses has none. */
  programOf(file: string): EditorProgram | undefined {
    const find = () => [...this.live.values()].find(({ homes }) => homes.includes(file));
    if (!find() && this.settling) this.reconcile();
    const live = find();
    return live && this.programAt(live);
  }

  get origins() {
    return [...this.live.values()].map(({ program }) => program.origin);
  }

  private programAt({ program: { origin } }: LiveProgram): EditorProgram {
    return this.withNotices(new EditorProgram(origin, this.state));
  }

  private withNotices(program: EditorProgram): EditorProgram {
    if (!program.origin.document) program.notices.push(...this.programs.problemsFor(program.origin.path));
    return program;
  }

  private targetFor(hint?: DeviceHint): Promise<Target> {
    const { device } = this.state.settings;
    const key = JSON.stringify([device, hint]);
    const target = this.targets.get(key) ?? this.host.chooseDevice(device, hint);
    this.targets.set(key, target);
    return target;
  }

  private settle(milliseconds: number): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.reconcile(), milliseconds);
  }

  /** Gives each open file its program, and compiles those that have changed. */
  private reconcile(isAllChanged = false): void {
    clearTimeout(this.settling);
    this.settling = undefined;
    const wanted = new Map<string, { program: EditorProgram; homes: string[] }>();
    const watched = new Set<string>();
    const place = (file: string, path: string) => {
      const [program] = this.programs.with(
        path,
        [...wanted.values()].map((one) => one.program.origin),
      );
      if (!program) return false;
      const entry = wanted.get(program.origin.path) ?? { program: this.withNotices(program), homes: [] };
      wanted.set(program.origin.path, entry);
      entry.homes.push(file);
      // A folder changes when a document comes or goes.
      const { top, documents } = this.programs.indexFor(path);
      for (let folder = folderOf(path); isInside(top, folder) && !watched.has(folder); folder = folderOf(folder))
        watched.add(folder);
      for (const stored of documents) if (folderOf(stored.path) === folderOf(path)) watched.add(stored.path);
      return true;
    };
    // A header from another folder is known only through the program that uses it.
    const left = [...this.state.open].filter(([file, { path }]) => !place(file, path));
    for (const [file, { path }] of left) place(file, path);

    for (const [key, live] of this.live) {
      if (wanted.has(key)) continue;
      live.close();
      this.live.delete(key);
    }
    for (const [key, { program, homes }] of wanted) {
      const known = this.live.get(key);
      const live = known ?? new LiveProgram(program, this.tools, () => this.publish(live));
      const { fingerprint, files, lookedAt } = program.survey;
      const isSame =
        known?.program.survey.fingerprint === fingerprint &&
        String([known.homes, known.program.notices]) === String([homes, program.notices]);
      this.live.set(key, Object.assign(live, { homes, files }));
      if (!isSame || isAllChanged) live.compile(program);
      for (const path of lookedAt) watched.add(path);
    }
    this.watcher.watch(watched);
    this.publish();
  }

  /** The files of `answered` get word even where it is that nothing is wrong. */
  private publish(answered?: LiveProgram): void {
    const byFile = new Map<string, Map<string, Problem>>(answered?.homes.map((file) => [file, new Map()]));
    for (const problem of [...this.live.values()].flatMap(({ problems }) => problems)) {
      const { file, range, message } = problem;
      // Programs that share a header find the same in it.
      byFile.set(
        file,
        (byFile.get(file) ?? new Map()).set(`${range.startLineNumber}:${range.startColumn} ${message}`, problem),
      );
    }
    const current = new Map([...byFile].map(([file, problems]) => [file, [...problems.values()]]));
    for (const file of new Set([...this.published.keys(), ...current.keys()])) {
      const [problems = [], before = []] = [current.get(file), this.published.get(file)];
      const isSame = problems.length === before.length && problems.every((problem, at) => problem === before[at]);
      if (!isSame || answered?.homes.includes(file)) this.host.publish(file, problems);
    }
    this.published = current;
  }
}
