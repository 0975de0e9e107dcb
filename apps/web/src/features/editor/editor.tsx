import { fromBase64 } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import Editor from "@monaco-editor/react";
import { useEffect, useMemo, useState } from "react";
import { Split } from "@/ui/split.tsx";
import { BinaryView } from "../binary/view.tsx";
import { FileTabs } from "../files/tabs.tsx";
import { useTheme } from "../shell/preferences.ts";
import { useDocument, useWork } from "../work/store.ts";
import { GeneratedCode } from "./csharp.tsx";
import { modelFor } from "./models.ts";
import { editorOptions, type monaco, wrapping } from "./monaco.ts";
import { useWantedPlace } from "./reveal.ts";

const OPTIONS = {
  ...editorOptions,
  ariaLabel: "Source",
  placeholder: "Paste a kernel here, or drop a file or a folder.",
};

function SourceEditor({ name, wraps }: { name: string; wraps: boolean }) {
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const options = useMemo(() => ({ ...OPTIONS, ...wrapping(wraps) }), [wraps]);
  const { place } = useWantedPlace();
  useEffect(() => {
    if (!editor || place?.file !== name) return;
    const position = { lineNumber: place.line ?? 1, column: place.column ?? 1 };
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
    editor.focus();
    useWantedPlace.setState({ place: undefined });
  }, [editor, place, name]);
  return (
    <div className="editor">
      <Editor
        path={modelFor(name)?.uri.toString()}
        keepCurrentModel
        theme={`clplay-${useTheme()}`}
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

export function EditorPane() {
  const workId = useWork(({ work }) => work.id);
  const name = useWork(({ work }) => work.activeFile);
  const base64 = useDocument(({ files }) => (typeof files[name] === "object" ? files[name].base64 : undefined));
  const isCSharp = useDocument(({ main }) => isCSharpFile(main));
  const editor =
    base64 === undefined ? <SourceEditor key={workId} name={name} wraps={isCSharp} /> : <BinaryFile base64={base64} />;
  return (
    <section className="column" aria-label="Editor">
      <FileTabs />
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
