import { badInput, ClplayError, type ResultOf } from "@clplay/protocol";
import { layoutOnly, unwrapped } from "@clplay/source/text";
import type { Position } from "vscode-languageserver-types";
import type { Clangd } from "./clangd.ts";
import { rangeOf } from "./view.ts";

const DISABLED = "BasedOnStyle: InheritParentConfig\nDisableFormat: true\n";

/** `style` is the text of a `.clang-format` file. */
export async function formatted(clangd: Clangd, text: string, style?: string): Promise<ResultOf<"format">> {
  // With a style that it cannot read, clangd formats in another and says nothing.
  if (style !== undefined && (await clangd.format("int  a ;", [style, DISABLED]))?.length)
    throw badInput("The file was not formatted: this clangd cannot read the folder's .clang-format.");
  const edits = await clangd.format(unwrapped(text), style === undefined ? [] : [style]);
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetOf = ({ line, character }: Position) => (lineStarts[line] ?? text.length) + character;
  const changes = (edits ?? []).map(({ range, newText }) => ({
    range: rangeOf(range),
    start: offsetOf(range.start),
    end: offsetOf(range.end),
    text: newText,
  }));
  const kept = layoutOnly(text, changes);
  if (!kept)
    throw new ClplayError("failed", "The file was not formatted, since that would have changed what it means.");
  return { edits: kept.map(({ range, text }) => ({ range, text })) };
}
