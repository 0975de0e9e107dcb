import { mayBuild } from "@/state/drafts/draft.ts";
import { CodeView } from "@/ui/code/code-view.tsx";
import { Empty, Failure } from "@/ui/pieces.tsx";
import { useDocument, useDraft, useSlice } from "../hooks.ts";

export function GeneratedCode() {
  const main = useDocument((document) => document.main);
  const isAllowed = useDraft(mayBuild);
  const { code, error } = useSlice("cSharp");
  return (
    <div className="column">
      <h3 className="caption">OpenCL C from {main}</h3>
      {error && <Failure>{error}</Failure>}
      {code ? (
        <CodeView label="Generated code" text={code} wraps />
      ) : (
        <Empty>The generated code shows here once {isAllowed ? "the C# has no errors" : "you press Build"}.</Empty>
      )}
    </div>
  );
}
