import { useEffect, useRef } from "react";
import { editorOptions, monaco, OPENCL } from "./monaco.ts";

interface Side {
  label: string;
  text: string;
}

/** Two texts side by side, with their differences marked. */
export function DiffView({ left, right }: { left: Side; right: Side }) {
  const place = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!place.current) return;
    const editor = monaco.editor.createDiffEditor(place.current, {
      ...editorOptions,
      readOnly: true,
      tabFocusMode: true,
      originalAriaLabel: left.label,
      modifiedAriaLabel: right.label,
      ignoreTrimWhitespace: false,
      useInlineViewWhenSpaceIsLimited: false,
      enableSplitViewResizing: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
    });
    const original = monaco.editor.createModel(left.text, OPENCL);
    const modified = monaco.editor.createModel(right.text, OPENCL);
    const model = editor.createViewModel({ original, modified });
    editor.setModel(model);
    editor.revealFirstDiff();
    return () => {
      editor.setModel(null);
      for (const part of [model, editor, original, modified]) part.dispose();
    };
  }, [left.label, left.text, right.label, right.text]);
  return (
    <div className="column">
      <div className="diff-labels">
        <h3 className="caption">{left.label}</h3>
        <h3 className="caption">{right.label}</h3>
      </div>
      <div className="editor">
        <section ref={place} aria-label="Differences" />
      </div>
    </div>
  );
}
