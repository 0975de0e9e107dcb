import type { Readable } from "node:stream";
import { marks } from "@clplay/jobs/messages";

const TAIL_CHARACTERS = 2000;

/** Reads one of a worker's output pipes, and passes on the text between a "show" mark and the next mark. */
export class OutputReader {
  /** The last text of the job, shown or not: a crashing driver says why here. */
  tail = "";
  private shown = false;
  private held = "";
  private listener?: (text: string) => void;
  private finish?: () => void;

  constructor(
    pipe: Readable,
    private readonly markPrefix: string,
  ) {
    pipe.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
  }

  /** Resolves when all of the job's output has been passed on. */
  follow(listener?: (text: string) => void): Promise<void> {
    this.tail = "";
    this.listener = listener;
    return new Promise((resolve) => {
      this.finish = resolve;
    });
  }

  private read(chunk: string): void {
    let text = this.held + chunk;
    const markLength = this.markPrefix.length + 1;
    for (
      let at = text.indexOf(this.markPrefix);
      at >= 0 && at + markLength <= text.length;
      at = text.indexOf(this.markPrefix)
    ) {
      this.pass(text.slice(0, at));
      const mark = text.charAt(at + markLength - 1);
      this.shown = mark === marks.show;
      if (mark === marks.done) this.finish?.();
      text = text.slice(at + markLength);
    }
    // A mark can be cut in two by the end of a chunk.
    const start = text.lastIndexOf(this.markPrefix.charAt(0));
    this.held = start >= 0 && this.markPrefix.startsWith(text.slice(start)) ? text.slice(start) : "";
    this.pass(text.slice(0, text.length - this.held.length));
  }

  private pass(text: string): void {
    if (text === "") return;
    this.tail = (this.tail + text).slice(-TAIL_CHARACTERS);
    if (this.shown) this.listener?.(text);
  }
}
