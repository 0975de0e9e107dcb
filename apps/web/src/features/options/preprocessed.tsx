import { call } from "@/agent/connection.ts";
import { useRemote } from "@/agent/use-remote.ts";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { buildParams, useRevision } from "../build/input.ts";
import { mayCompile } from "../build/store.ts";
import { CodeView } from "../editor/code-view.tsx";
import { mayBuild, useWork } from "../work/store.ts";

export function Preprocessed() {
  const isAllowed = useWork(({ work }) => mayBuild(work));
  const revision = useRevision();
  const { value, error } = useRemote(
    (signal) => (mayCompile() ? call("preprocess", buildParams(), { signal }) : undefined),
    [revision, isAllowed],
  );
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
