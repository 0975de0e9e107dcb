import Editor from "@monaco-editor/react";
import { useUi } from "../context.ts";
import { editorOptions, OPENCL, wrapping } from "./monaco.ts";

/** Text to read, search and copy. */
export function CodeView({ label, text, wraps = false }: { label: string; text: string; wraps?: boolean }) {
  const options = {
    ...editorOptions,
    ...wrapping(wraps),
    readOnly: true,
    ariaLabel: label,
    tabFocusMode: true,
  } as const;
  return (
    <div className="editor">
      <Editor language={OPENCL} value={text} theme={`clplay-${useUi().theme}`} options={options} loading="" />
    </div>
  );
}
