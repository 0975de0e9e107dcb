import { fromBase64 } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import Editor from "@monaco-editor/react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { BinaryView } from "@/ui/code/binary-view.tsx";
import { editorOptions, type monaco, wrapping } from "@/ui/code/monaco.ts";
import { useUi } from "@/ui/context.ts";
import { Split } from "@/ui/split.tsx";
import { useDocument, useDraft, usePage, useSlice } from "../hooks.ts";
import { showCodeColours } from "./code-colours.ts";
import { GeneratedCode } from "./csharp.tsx";
import type { Models } from "./models.ts";
import { TraceBar } from "./trace-bar.tsx";

const OPTIONS = {
  ...editorOptions,
  ariaLabel: "Source",
  placeholder: "Paste a kernel here, or drop a file or a folder.",
};

function SourceEditor({ models, name, wraps }: { models: Models; name: string; wraps: boolean }) {
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const options = useMemo(() => ({ ...OPTIONS, ...wrapping(wraps) }), [wraps]);
  const store = usePage();
  const { marks } = store;
  useEffect(() => editor && showCodeColours(editor, name, store), [editor, name, store]);
  const place = useSlice("marks", ({ wanted }) => wanted);
  useEffect(() => {
    if (!editor || place?.file !== name) return;
    const position = { lineNumber: place.line ?? 1, column: place.column ?? 1 };
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
    if (!place.keepsFocus) editor.focus();
    marks.set({ wanted: undefined });
  }, [editor, place, name, marks]);
  return (
    <div className="editor">
      <Editor
        path={models.modelFor(name)?.uri.toString()}
        keepCurrentModel
        theme={`clplay-${useUi().theme}`}
        options={options}
        onMount={setEditor}
        loading=""
      />
    </div>
  );
}

function BinaryFile({ base64 }: { base64: string }) {
  return <BinaryView bytes={useMemo(() => fromBase64(base64), [base64])} />;
}

export function EditorPane({ models, tabs }: { models: Models; tabs: ReactNode }) {
  const draftId = useDraft((draft) => draft.id);
  const name = useDraft((draft) => draft.activeFile);
  const base64 = useDocument(({ files }) => (typeof files[name] === "object" ? files[name].base64 : undefined));
  const isCSharp = useDocument(({ main }) => isCSharpFile(main));
  const isTracing = useSlice("tracing", ({ choice }) => choice !== undefined);
  const showsProfile = useSlice("overlay", ({ shown }) => shown === "profile");
  const editor =
    base64 === undefined ? (
      <SourceEditor key={draftId} models={models} name={name} wraps={isCSharp || isTracing || showsProfile} />
    ) : (
      <BinaryFile base64={base64} />
    );
  return (
    <section className="column" aria-label="Editor">
      {tabs}
      {isTracing && !showsProfile && <TraceBar models={models} />}
      <div className="column">
        {isCSharp ? (
          <Split name="the generated code" firstSize="50%" first={editor} second={<GeneratedCode />} />
        ) : (
          editor
        )}
      </div>
    </section>
  );
}
