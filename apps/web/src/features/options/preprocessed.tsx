import { isCSharpFile } from "@clplay/source/text";
import { mayBuild } from "@/state/drafts/draft.ts";
import { CodeView } from "@/ui/code/code-view.tsx";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { useDocument, useDraft, useIsConnected, useQuery, useRevision } from "../hooks.ts";

export function Preprocessed() {
  const main = useDocument((document) => document.main);
  const isBinary = useDocument(({ files }) => typeof files[main] !== "string");
  const isConnected = useIsConnected();
  if (isBinary)
    return <Empty>{main} is a binary, so there is no source to preprocess. Its code is under Binary.</Empty>;
  if (isCSharpFile(main))
    return (
      <Empty>{main} is C#, which is translated and not preprocessed. Its OpenCL C stands beside the editor.</Empty>
    );
  return isConnected ? <Expanded /> : <Empty>The preprocessed source shows here when the agent is running.</Empty>;
}

function Expanded() {
  const isAllowed = useDraft(mayBuild);
  const revision = useRevision();
  const { value, error } = useQuery((queries, signal) => queries.preprocess(signal), [revision, isAllowed]);
  if (!isAllowed) return <Empty>Press Build to see the source with its macros and includes expanded.</Empty>;
  if (error)
    return (
      <Failure>
        <WithCode text={error} />
      </Failure>
    );
  return value ? (
    <CodeView label="Preprocessed text" text={value.text} />
  ) : (
    <Empty>The source with its macros and includes expanded shows here.</Empty>
  );
}
