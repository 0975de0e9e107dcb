import type { Diagnostic } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { Store } from "@/state/store.ts";
import { monaco, OPENCL } from "@/ui/code/monaco.ts";
import { withQuotes } from "@/ui/code-marks.ts";
import { decorationsOf, notesOfCoverage } from "./notes.ts";

interface Entry {
  model: monaco.editor.ITextModel;
  /** The text that the model and the document last agreed on. */
  text: string;
  /** Those of the overlay, or of the lines that a run has not reached. */
  decorations: string[];
}

const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  note: monaco.MarkerSeverity.Info,
};

function markerOf(
  model: monaco.editor.ITextModel,
  diagnostic: Diagnostic,
  isProvisional: boolean,
): monaco.editor.IMarkerData {
  const { severity, message, hint, column, endColumn } = diagnostic;
  const line = Math.min(diagnostic.line ?? 1, model.getLineCount());
  const startColumn = column ?? model.getLineFirstNonWhitespaceColumn(line);
  return {
    severity: SEVERITIES[severity],
    message: withQuotes(hint ? `${message}\n${hint}` : message),
    source: isProvisional ? "clangd, provisional" : "driver",
    startLineNumber: line,
    endLineNumber: line,
    startColumn,
    endColumn: endColumn ?? (column === undefined ? model.getLineMaxColumn(line) : startColumn),
  };
}

export type Models = ReturnType<typeof createModels>;

/** Monaco's models of the draft's files. They outlive the editor, which is made anew when the layout changes. */
export function createModels({ drafts, marks, overlay }: Store) {
  /** Made on first use: a folder can have thousands of files. Each keeps its own undo history. */
  const entries = new Map<string, Entry>();
  let draftId = "";

  const nameOf = (model: monaco.editor.ITextModel) => [...entries].find(([, entry]) => entry.model === model)?.[0];

  function annotate(name: string, entry: Entry): void {
    const { shown, notes } = overlay.get();
    const own = (shown ? notes : notesOfCoverage(marks.get().coverage)).filter(({ file }) => file === name);
    const decorations = own.flatMap((note) => decorationsOf(entry.model, note));
    entry.decorations = entry.model.deltaDecorations(entry.decorations, decorations);
  }

  /** One owner for both tiers, so that the driver's markers replace clangd's in a single step. */
  function mark(name: string, entry: Entry): void {
    const { model } = entry;
    const { diagnostics, isProvisional } = marks.get();
    annotate(name, entry);
    const own = diagnostics.filter(({ file, line }) => file === name && line !== undefined);
    monaco.editor.setModelMarkers(
      model,
      "clplay",
      own.map((diagnostic) => markerOf(model, diagnostic, isProvisional)),
    );
  }

  function modelFor(name: string): monaco.editor.ITextModel | undefined {
    const text = drafts.current().document.files[name];
    if (typeof text !== "string" || entries.has(name)) return entries.get(name)?.model;
    const uri = monaco.Uri.from({ scheme: "clplay", authority: crypto.randomUUID(), path: `/${name}` });
    const entry = {
      model: monaco.editor.createModel(text, isCSharpFile(name) ? "csharp" : OPENCL, uri),
      text,
      decorations: [],
    };
    entries.set(name, entry);
    entry.model.onDidChangeContent(() => {
      const typed = entry.model.getValue();
      if (typed === entry.text || entries.get(name) !== entry) return;
      entry.text = typed;
      drafts.setText(name, typed);
    });
    mark(name, entry);
    return entry.model;
  }

  /** Brings the models in line with changes that did not come from typing. */
  function follow(): void {
    const { id, document } = drafts.current();
    for (const [name, entry] of entries) {
      const text = document.files[name];
      if (id !== draftId || typeof text !== "string") {
        entries.delete(name);
        // The editor shows it until React has rendered.
        setTimeout(() => entry.model.dispose(), 1000);
      } else if (text !== entry.text) {
        entry.text = text;
        entry.model.pushStackElement();
        entry.model.pushEditOperations(null, [{ range: entry.model.getFullModelRange(), text }], () => null);
        entry.model.pushStackElement();
      }
    }
    draftId = id;
  }

  follow();
  drafts.subscribe(follow);
  marks.subscribe(() => {
    for (const [name, entry] of entries) mark(name, entry);
  });
  // An edit hides the overlay while Monaco is still telling of that edit.
  overlay.subscribe(() =>
    queueMicrotask(() => {
      for (const [name, entry] of entries) annotate(name, entry);
    }),
  );

  return { modelFor, nameOf };
}
