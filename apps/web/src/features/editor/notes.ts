import type { Coverage } from "@clplay/protocol";
import type { LineNote } from "@/state/overlay.ts";
import { monaco } from "@/ui/code/monaco.ts";

const HEAT_LEVELS = 4;
/** A line that wraps does so between labels, unless one is longer than this. */
const MOST_UNBROKEN = 40;

/** Users' text stays text, though a hover takes Markdown. */
export const plainHover = (text: string) => ({
  value: text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replaceAll("\n", "  \n"),
});

export const notesOfCoverage = (coverage?: Coverage): LineNote[] =>
  (coverage?.unreachedLines ?? []).map((place) => ({
    ...place,
    isDimmed: true,
    hover: `No ${coverage?.isSample ? "watched " : ""}work-item reached this line.`,
  }));

export function decorationsOf(model: monaco.editor.ITextModel, note: LineNote): monaco.editor.IModelDeltaDecoration[] {
  const { line, labels = [], isDimmed, isCurrent, heat, hover } = note;
  if (line > model.getLineCount()) return [];
  const end = model.getLineMaxColumn(line);
  const whole = new monaco.Range(line, 1, line, end);
  const tint = isCurrent ? "current-line-note" : heat && `heat-${Math.ceil(heat * HEAT_LEVELS)}`;
  return [
    {
      range: whole,
      options: { inlineClassName: isDimmed ? "unreached" : undefined, hoverMessage: hover ? plainHover(hover) : null },
    },
    ...(tint ? [{ range: whole, options: { className: tint, isWholeLine: true } }] : []),
    ...labels.map(({ text, tone = "" }) => ({
      range: new monaco.Range(line, end, line, end),
      options: {
        showIfCollapsed: true,
        after: {
          content: `  ${text.length > MOST_UNBROKEN ? text : text.replaceAll(" ", "\u00a0")}`,
          inlineClassName: `line-note ${tone}`,
          cursorStops: monaco.editor.InjectedTextCursorStops.None,
        },
      },
    })),
  ];
}
