import { stepByIteration, stepInto, stepOut, stepOver, stepToLine, viewAt } from "@clplay/experiment/trace";
import type { Store } from "@/state/store.ts";
import { hoverAt } from "@/state/trace/notes.ts";
import { monaco, OPENCL } from "@/ui/code/monaco.ts";
import type { Models } from "./models.ts";
import { plainHover } from "./notes.ts";

type Action = (store: Store, models: Models) => void;

const moving =
  (way: typeof stepInto, direction: 1 | -1): Action =>
  ({ tracing }) =>
    tracing.move((spans, from) => way(spans, from, direction));

const toCaret: Action = ({ tracing, drafts }, { modelFor }) => {
  const file = drafts.current().activeFile;
  const caret = monaco.editor
    .getEditors()
    .find((editor) => editor.getModel() === modelFor(file))
    ?.getPosition();
  tracing.move((spans, from) => stepToLine(spans, from, file, caret?.lineNumber));
};

export const TRACE_KEYS = {
  "Step back": ["Shift+F10", moving(stepOver, -1)],
  "Step over": ["F10", moving(stepOver, 1)],
  "Step into": ["F11", moving(stepInto, 1)],
  "Step back into": ["Alt+F11", moving(stepInto, -1)],
  "Step out": ["Shift+F11", moving(stepOut, 1)],
  "Step to the cursor": ["Ctrl+F10", toCaret],
  "Previous iteration": ["Alt+PageUp", moving(stepByIteration, -1)],
  "Next iteration": ["Alt+PageDown", moving(stepByIteration, 1)],
  "Close the trace": ["Shift+F5", ({ tracing }) => tracing.close()],
} satisfies Record<string, [keys: string, action: Action]>;

/** Gives an open trace its keys, the editor's hover, and the clicks on its values. */
export function joinTraceToEditor(store: Store, models: Models): void {
  const { tracing, overlay } = store;
  const shownSpans = () => (overlay.get().shown === "trace" ? tracing.get().shown?.spans : undefined);

  function onKey(event: KeyboardEvent): void {
    const keys = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.altKey ? "Alt+" : ""}${event.key}`;
    const action = Object.values(TRACE_KEYS).find(([own]) => own === keys)?.[1];
    if (!action || !tracing.get().choice || document.querySelector("dialog")) return;
    event.preventDefault();
    event.stopPropagation();
    action(store, models);
  }
  addEventListener("keydown", onKey, { capture: true });

  monaco.languages.registerHoverProvider([OPENCL, "csharp"], {
    provideHover(model, { lineNumber: line, column }) {
      const [spans, file] = [shownSpans(), models.nameOf(model)];
      if (!spans || file === undefined) return undefined;
      const { word, startColumn = 1 } = model.getWordAtPosition({ lineNumber: line, column }) ?? {};
      const isMember = /(\.|->)\s*$/.test(model.getLineContent(line).slice(0, startColumn - 1));
      return {
        contents: hoverAt(spans, tracing.get().cursor, { file, line, column }, isMember ? undefined : word).map(
          plainHover,
        ),
      };
    },
  });

  monaco.editor.onDidCreateEditor((editor) =>
    editor.onMouseDown(({ target: { element, position } }) => {
      const model = editor.getModel();
      if (!shownSpans() || !model || !element?.classList.contains("line-note")) return;
      const isClicked = ({ file, line }: { file: string; line: number }) =>
        file === models.nameOf(model) && line === position?.lineNumber;
      tracing.move((spans, from) => viewAt(spans, from).find(isClicked)?.step);
    }),
  );
}
