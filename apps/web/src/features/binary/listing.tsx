import type { CodeLine } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import Editor from "@monaco-editor/react";
import { useEffect, useMemo, useState } from "react";
import { linkLines, tintOf } from "@/ui/code/linked-lines.ts";
import { MACHINE_CODE } from "@/ui/code/machine-grammar.ts";
import { editorOptions, monaco } from "@/ui/code/monaco.ts";
import { useUi } from "@/ui/context.ts";
import { useDocument, usePage } from "../hooks.ts";

const OPTIONS = {
  ...editorOptions,
  ariaLabel: "Machine code",
  fontSize: 12,
  padding: { top: 2 },
  readOnly: true,
  domReadOnly: true,
  tabFocusMode: true,
  folding: false,
  renderLineHighlight: "none",
  matchBrackets: "never",
  guides: { indentation: false },
  unicodeHighlight: { ambiguousCharacters: false, invisibleCharacters: false },
  lineDecorationsWidth: 6,
  overviewRulerLanes: 0,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 6 },
} as const;

const SIGNS = { added: "+", removed: "−" };
const LONGEST_NAME = 8;

/** The margin gives each instruction's source line, where that changes, and its place in a diff. */
function marginOf(lines: CodeLine[], at: number, main: string): string {
  const { file, line, change } = lines[at] ?? {};
  const isRepeat = lines[at - 1]?.line === line && lines[at - 1]?.file === file;
  const sign = change ? ` ${SIGNS[change]}` : "";
  if (line === undefined || isRepeat) return sign;
  // Monaco takes the margin's text for HTML.
  const name =
    file === undefined || file === main
      ? ""
      : `${baseName(file)
          .replace(/[^\p{L}\p{N}._-]/gu, "_")
          .slice(0, LONGEST_NAME)}:`;
  return name + line + sign;
}

interface ListingProps {
  lines: CodeLine[];
  /** What the code is of. Other code starts at its top, and an edit's keeps its place. */
  subject: string;
  isCurrent: boolean;
}

export function Listing({ lines, subject, isCurrent }: ListingProps) {
  const { litLine, marks } = usePage();
  const main = useDocument((document) => document.main);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const text = useMemo(() => lines.map((line) => line.text).join("\n"), [lines]);

  useEffect(() => {
    if (!editor) return;
    const view = editor.saveViewState();
    editor
      .getModel()
      ?.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
    editor.setValue(text);
    editor.restoreViewState(view);
  }, [editor, text]);

  useEffect(() => {
    if (subject) editor?.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  }, [editor, subject]);

  useEffect(() => {
    const widest = lines.reduce((most, _, at) => Math.max(most, marginOf(lines, at, main).length), 2);
    editor?.updateOptions({
      lineNumbers: (number) => marginOf(lines, number - 1, main),
      lineNumbersMinChars: widest + 1,
    });
    // An edit's changes are what a diff is looked at for.
    const changed = lines.findIndex(({ change }) => change);
    if (changed >= 0) editor?.revealLineInCenterIfOutsideViewport(changed + 1);
  }, [editor, lines, main]);

  useEffect(() => {
    if (!editor) return;
    const placeAt = (number = 0) => {
      const { file, line } = lines[number - 1] ?? {};
      return isCurrent && file !== undefined && line !== undefined ? { file, line } : undefined;
    };
    const isLit = ({ file, line }: CodeLine) => {
      const { place } = litLine.get();
      return isCurrent && place !== undefined && place.file === file && place.line === line;
    };
    const link = linkLines(editor, {
      classes: () => (number) => {
        const own = lines[number - 1];
        const tint = own?.line === undefined ? "" : tintOf(own.line, isLit(own));
        return [tint, own?.change && `code-${own.change}`, own?.isSpill && "code-spill"].filter(Boolean).join(" ");
      },
      onPoint: (number) => litLine.set({ place: placeAt(number), from: "code" }),
    });
    const goTo = (number?: number) => marks.reveal(placeAt(number) ?? {});
    const listeners = [
      link,
      editor.onKeyDown(
        ({ keyCode }) =>
          keyCode === monaco.KeyCode.Enter &&
          editor.hasTextFocus() &&
          setTimeout(goTo, 0, editor.getPosition()?.lineNumber),
      ),
      editor.onMouseUp(
        ({ target }) =>
          target.type === monaco.editor.MouseTargetType.GUTTER_LINE_NUMBERS && goTo(target.position.lineNumber),
      ),
    ];
    const stop = litLine.subscribe(({ from }) => {
      link.paint();
      const [view] = editor.getVisibleRanges();
      if (from !== "source" || lines.slice((view?.startLineNumber ?? 1) - 1, view?.endLineNumber).some(isLit)) return;
      const first = lines.findIndex(isLit);
      if (first >= 0) editor.setScrollTop(editor.getTopForLineNumber(Math.max(1, first)));
    });
    return () => {
      stop();
      for (const listener of listeners) listener.dispose();
    };
  }, [editor, lines, isCurrent, litLine, marks]);

  return (
    <div className="editor">
      <Editor
        language={MACHINE_CODE}
        theme={`clplay-${useUi().theme}`}
        options={OPTIONS}
        onMount={setEditor}
        loading=""
      />
    </div>
  );
}
