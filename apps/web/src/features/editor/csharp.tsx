import { textFilesOf } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { hasKernel, isCSharpFile } from "@clplay/source/text";
import { useDeferredValue, useMemo } from "react";
import { call } from "@/agent/connection.ts";
import { useRemote } from "@/agent/use-remote.ts";
import { Select } from "@/ui/fields.tsx";
import { Empty, Failure } from "@/ui/pieces.tsx";
import { currentWork, editDocument, mayBuild, useDocument, useWork } from "../work/store.ts";
import { CodeView } from "./code-view.tsx";

/** Every C# kernel is called Run, so the launches of one would pass for another's. Each keeps its own. */
function choose(main: string): void {
  const { document, otherSetups } = currentWork();
  const { [main]: setup, ...others } = otherSetups ?? {};
  const { buffers = {}, launches = [] } = document;
  editDocument(
    { main, launches: setup?.launches, buffers: setup?.buffers },
    { activeFile: main, otherSetups: { ...others, [document.main]: { buffers, launches } } },
  );
}

export function KernelPicker() {
  const main = useDocument((document) => document.main);
  const files = useDeferredValue(useDocument((document) => document.files));
  const kernels = useMemo(
    () => Object.entries(textFilesOf({ files })).filter(([name, text]) => isCSharpFile(name) && hasKernel(name, text)),
    [files],
  );
  return (
    <Select
      label="Kernel"
      value={main}
      options={kernels.map(([name]) => [name, stemOf(name)] as const)}
      onChange={choose}
    />
  );
}

export function GeneratedCode() {
  const main = useDocument((document) => document.main);
  const files = useDocument((document) => document.files);
  const isAllowed = useWork(({ work }) => mayBuild(work));
  const { value, error } = useRemote(
    (signal) =>
      isAllowed
        ? call("translate", { document: { version: 1, main, files: textFilesOf({ files }) } }, { signal })
        : undefined,
    [main, files, isAllowed],
  );
  return (
    <div className="column">
      <h3 className="caption">OpenCL C from {main}</h3>
      {error && <Failure>{error}</Failure>}
      {value?.code ? (
        <CodeView label="Generated code" text={value.code} wraps />
      ) : (
        <Empty>The generated code shows here once {isAllowed ? "the C# has no errors" : "you press Build"}.</Empty>
      )}
    </div>
  );
}
