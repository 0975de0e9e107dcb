import { monaco } from "./monaco.ts";

type Editor = monaco.editor.IStandaloneCodeEditor;

const TINTS = 6;

/** By its number, so that a line keeps its colour when its code changes. */
export const tintOf = (line: number, isLit: boolean) => `code-tint-${line % TINTS}${isLit ? " code-lit" : ""}`;

interface Link {
  /** Nothing leaves the lines as they are. */
  classes(): ((line: number) => string | undefined) | undefined;
  /** Is told the line of the pointer or the cursor. */
  onPoint(line?: number): void;
}

/** Colours an editor's lines. Only those in view are decorated, since a listing can have a hundred thousand. */
export function linkLines(editor: Editor, { classes, onPoint }: Link) {
  const decorations = editor.createDecorationsCollection();
  let isDisposed = false;
  function paintNow(): void {
    const classOf = isDisposed ? undefined : classes();
    if (!classOf) return;
    const lines = editor
      .getVisibleRanges()
      .flatMap(({ startLineNumber: first, endLineNumber: last }) =>
        Array.from({ length: last - first + 3 }, (_, at) => first + at - 1),
      )
      .filter((line) => line > 0 && line <= (editor.getModel()?.getLineCount() ?? 0));
    decorations.set(
      [...new Set(lines)].flatMap((line) => {
        const className = classOf(line);
        return className
          ? { range: new monaco.Range(line, 1, line, 1), options: { className, isWholeLine: true } }
          : [];
      }),
    );
  }
  // Monaco takes no decorations while it is telling of a change.
  const paint = () => queueMicrotask(paintNow);
  const listeners = [
    editor.onDidScrollChange(paint),
    editor.onDidLayoutChange(paint),
    editor.onDidChangeModel(paint),
    editor.onMouseMove(({ target }) => onPoint(target.position?.lineNumber)),
    editor.onMouseLeave(() => onPoint()),
    editor.onDidChangeCursorPosition(({ position }) => editor.hasTextFocus() && onPoint(position.lineNumber)),
  ];
  paint();
  return {
    paint,
    dispose(): void {
      isDisposed = true;
      for (const listener of listeners) listener.dispose();
      decorations.clear();
    },
  };
}
