import { ClplayError, textFilesOf } from "@clplay/protocol";
import { likelyMain } from "@clplay/source/text";

export const DOCUMENT = "d.clplay.json";

export const later = (milliseconds = 2) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A folder and an agent that was started on it or, where it has one, on its document. */
export class FakeDisk {
  readonly files: Map<string, string>;
  private readonly watches = new Set<(name: string) => void>();
  /** Another for each start of the command. */
  starts = 0;
  onWrite = (_name: string, _byPage: boolean) => {};

  constructor(files: Record<string, string>) {
    this.files = new Map(Object.entries(files));
  }

  write(name, text, byPage = false) {
    if (text === undefined) this.files.delete(name);
    else {
      this.onWrite(name, byPage);
      this.files.set(name, text);
    }
    for (const tell of this.watches) setTimeout(tell, 20, name);
  }

  private opening() {
    const onDisk = Object.fromEntries(this.files);
    const workspace = { id: "w", path: "/project", files: Object.keys(onDisk) };
    const base = { id: `start ${this.starts}`, name: "project", fromLink: false };
    const text = onDisk[DOCUMENT];
    if (text === undefined) {
      if (this.files.size === 0) throw new ClplayError("invalidParams", "There are no sources.");
      return { ...base, workspace, document: { version: 1, main: likelyMain(onDisk), files: onDisk } };
    }
    const document = JSON.parse(text);
    const files = Object.keys(document.files).filter((name) => !(name in textFilesOf(document)));
    for (const name of files) {
      if (!this.files.has(name)) throw new ClplayError("invalidParams", `Cannot read ${name}.`);
      document.files[name] = onDisk[name];
    }
    return { ...base, document, workspace: { ...workspace, files, documentFile: { name: DOCUMENT, text } } };
  }

  /** Requests about programs and devices are never answered. */
  async call(method, params, { signal, on } = {}) {
    await later();
    if (method === "opening") return { opening: this.starts > 0 ? this.opening() : undefined };
    if (method === "save") {
      const onDisk = this.files.get(params.name) ?? null;
      if (onDisk === params.text) return {};
      if (onDisk !== params.expected) throw new ClplayError("conflict", `${params.name} has changed on disk.`);
      this.write(params.name, params.text, true);
      return {};
    }
    if (method === "watch" && !signal.aborted) {
      const isFollowed = (name) => !this.files.has(DOCUMENT) || params.files.includes(name);
      const tell = (name) => isFollowed(name) && on.file({ name, text: this.files.get(name) ?? null });
      for (const name of new Set([...this.files.keys(), ...params.files])) tell(name);
      this.watches.add(tell);
      signal.addEventListener("abort", () => this.watches.delete(tell));
    }
    return new Promise(() => {});
  }
}
