import { mayBuild } from "@/state/drafts/draft.ts";
import { CodeView } from "@/ui/code/code-view.tsx";
import { Empty, Failure } from "@/ui/pieces.tsx";
import { useDocument, useDraft, useQuery } from "../hooks.ts";

export function GeneratedCode() {
  const main = useDocument((document) => document.main);
  const files = useDocument((document) => document.files);
  const isAllowed = useDraft(mayBuild);
  const { value, error } = useQuery(
    (queries, signal) => (isAllowed ? queries.translate({ main, files }, signal) : undefined),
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
