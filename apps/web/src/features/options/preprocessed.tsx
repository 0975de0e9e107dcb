import { mayBuild } from "@/state/drafts/draft.ts";
import { CodeView } from "@/ui/code/code-view.tsx";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { useDraft, useQuery, useRevision } from "../hooks.ts";

export function Preprocessed() {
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
