import { fileURLToPath, pathToFileURL } from "node:url";
import { fileAt } from "@clplay/engine/editor/files";
import { withSlashes } from "@clplay/jobs/disk";
import type { TextRange } from "@clplay/protocol";
import { safeName } from "@clplay/protocol/paths";
import { VIRTUAL_ROOT } from "@clplay/source/includes";
import type { Location, Position, Range, TextEdit } from "vscode-languageserver/node";

/** A text that has never been saved has no path. */
export const pathOf = (uri: string) =>
  uri.startsWith("file:") ? withSlashes(fileURLToPath(uri)) : `${VIRTUAL_ROOT}/${safeName(uri)}.cl`;

interface Known {
  uri: string;
  version: number;
  text: string;
}

/** Turns the engine's files, lines and columns into the editor's, and back. */
export class Documents {
  private readonly files = new Map<string, string>();
  private readonly known = new Map<string, Known>();

  /** Returns the engine's name for the file. */
  put(document: Known): string {
    const file = this.fileOf(document.uri);
    this.files.set(document.uri, file);
    this.known.set(file, document);
    return file;
  }

  delete(uri: string): void {
    this.known.delete(this.fileOf(uri));
    this.files.delete(uri);
  }

  fileOf(uri: string): string {
    return this.files.get(uri) ?? fileAt(pathOf(uri));
  }

  /** An editor tells files apart by its own spelling of their addresses. */
  idOf(file: string): { uri: string; version: number | null } {
    const { uri = pathToFileURL(file).href, version = null } = this.known.get(file) ?? {};
    return { uri, version };
  }

  at(file: string, { line, character }: Position) {
    return { line: line + 1, column: Math.max(character - this.marksOn(file, line), 0) + 1 };
  }

  range(file: string, range: TextRange): Range {
    const position = (line: number, column: number) => ({
      line: line - 1,
      character: column - 1 + this.marksOn(file, line - 1),
    });
    return {
      start: position(range.startLineNumber, range.startColumn),
      end: position(range.endLineNumber, range.endColumn),
    };
  }

  location({ file, range }: { file: string; range: TextRange }): Location {
    return { uri: this.idOf(file).uri, range: this.range(file, range) };
  }

  /** New lines end as the file's first line does. */
  edits(file: string, edits: { range: TextRange; text: string }[]): TextEdit[] {
    const lineEnd = /\r?\n/.exec(this.known.get(file)?.text ?? "")?.[0] ?? "\n";
    return edits.map(({ range, text }) => ({
      range: this.range(file, range),
      newText: text.replaceAll("\n", lineEnd),
    }));
  }

  /** The protocol ends a line there, and some editors do not, so an edit could land on another line. */
  hasLoneReturn(file: string): boolean {
    return /\r(?!\n)/.test(this.known.get(file)?.text ?? "");
  }

  /** Most editors hide a BOM, and the engine does not count it. */
  private marksOn(file: string, line: number): number {
    return Number(line === 0 && this.known.get(file)?.text.startsWith("\uFEFF") === true);
  }
}
