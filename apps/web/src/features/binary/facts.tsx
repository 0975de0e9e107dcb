import type { MachineCode } from "@clplay/protocol";
import { describeDiff, describeResources } from "@clplay/source/code-text";
import { Scroller, WithCode } from "@/ui/pieces.tsx";
import { useDraft, useSlice } from "../hooks.ts";

/** The line of an instruction that is pointed at, where its file is not the one in the editor. */
function LineElsewhere() {
  const { place, from } = useSlice("litLine");
  const activeFile = useDraft((draft) => draft.activeFile);
  const text = useDraft(({ document }) => place && document.files[place.file]);
  if (!place || from !== "code" || place.file === activeFile) return null;
  return (
    <p className="code-elsewhere mono">
      <strong>
        {place.file}:{place.line}
      </strong>{" "}
      {typeof text === "string" && text.split(/\r\n?|\n/, place.line)[place.line - 1]?.trim()}
    </p>
  );
}

export function Facts({ code: { kernels, diff, compiler, notes } }: { code: MachineCode }) {
  const facts = kernels[0] ? describeResources(kernels[0], diff?.kernels[0]) : [];
  return (
    <Scroller label="Resources" className="code-facts">
      <LineElsewhere />
      {diff && (
        <p role="status">
          <strong>{describeDiff(diff)}</strong>
        </p>
      )}
      <dl>
        {facts.map(({ name, value, was }) => (
          <div key={name}>
            <dt>{name}</dt>{" "}
            <dd className={name === "spills" && kernels[0]?.spillBytes ? "warn" : undefined}>
              {value}
              {was && <span className="muted"> (was {was})</span>}
            </dd>
          </div>
        ))}
      </dl>
      <p className="muted">
        Made by {compiler}. <WithCode text={notes.join(" ")} />
      </p>
    </Scroller>
  );
}
