import { languageName } from "@clplay/source/code-text";
import { Pin } from "lucide-react";
import type { Against } from "@/state/machine-code.ts";
import { Button } from "@/ui/button.tsx";
import { withQuotes } from "@/ui/code-marks.ts";
import { Checkbox, Select } from "@/ui/fields.tsx";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { usePage, useRevision, useSlice, useVerdict } from "../hooks.ts";
import { BinaryBytes } from "./bytes.tsx";
import { Facts } from "./facts.tsx";
import { Listing } from "./listing.tsx";

const BYTES = "bytes";

function FormSelect() {
  const { choose } = usePage().machineCode;
  const { languages, language, showsBytes } = useSlice("machineCode");
  const code =
    languages.length > 0 ? languages.map((each) => [each, languageName(each)] as const) : [["", "Code"] as const];
  return (
    <Select
      label="Form"
      value={showsBytes ? BYTES : (language ?? languages[0] ?? "")}
      options={[...code, [BYTES, "Bytes"]]}
      onChange={(form) =>
        choose(form === BYTES ? { showsBytes: true } : { showsBytes: false, language: form || undefined })
      }
    />
  );
}

function CodeControls() {
  const { choose, pinBuild } = usePage().machineCode;
  const { shown, kernel, showsDirectives, against, pinnedBuild, isAsking, failure } = useSlice("machineCode");
  const built = useSlice("builds", ({ kernels }) => kernels);
  const pinnedRun = useSlice("runs", ({ pinned }) => pinned);
  const isCurrent = shown?.revision === useRevision();
  const verdict = useVerdict();
  const names = shown?.kernelNames ?? built.map(({ name }) => name);
  const current = (isAsking ? kernel : undefined) ?? shown?.code.kernels[0]?.name;
  const baselines: [Against, string][] = [
    ["nothing", "No diff"],
    ...(pinnedBuild ? [["build", "Against pinned build"] as [Against, string]] : []),
    ...(pinnedRun ? [["run", `Against run ${pinnedRun.number}`] as [Against, string]] : []),
  ];
  return (
    <>
      {current && (
        <Select
          label="Kernel of the code"
          value={current}
          options={names}
          onChange={(name) => choose({ kernel: name })}
        />
      )}
      <Checkbox checked={showsDirectives} onChange={(checked) => choose({ showsDirectives: checked })}>
        Directives
      </Checkbox>
      <span className="grow clipped muted">
        {shown &&
          (isAsking
            ? "Compiling…"
            : (failure || !isCurrent) && (
                <span className="tag warn" title={failure && withQuotes(failure)}>
                  of an earlier text
                </span>
              ))}
      </span>
      {baselines.length > 1 && (
        <Select
          label="Diff"
          value={baselines.some(([id]) => id === against) ? against : "nothing"}
          options={baselines}
          onChange={(choice) => choose({ against: choice })}
        />
      )}
      <Button
        look="quiet"
        icon={Pin}
        disabled={!isCurrent || !verdict}
        title="Show what later edits change in this code"
        onClick={pinBuild}
      >
        Pin build
      </Button>
    </>
  );
}

function Code() {
  const { shown, failure, isAsking } = useSlice("machineCode");
  const revision = useRevision();
  // While the source does not build, its last code is more use than an error that the editor shows too.
  const isBroken = useVerdict()?.ok !== true && shown?.revision !== revision;
  if (failure && !(shown && isBroken))
    return (
      <Failure>
        <WithCode text={failure} />
      </Failure>
    );
  if (!shown) return <Empty>{isAsking ? "Compiling…" : "The machine code shows here once the source builds."}</Empty>;
  const { code } = shown;
  return (
    <div className={code.diff ? "code-panes diff" : "code-panes"}>
      <Listing
        lines={code.lines}
        subject={`${code.language} ${code.kernels[0]?.name}`}
        isCurrent={shown.revision === revision}
      />
      <Facts code={code} />
    </div>
  );
}

export function BinaryPanel() {
  const showsBytes = useSlice("machineCode", (state) => state.showsBytes);
  return (
    <>
      <div className="row code-controls">
        <FormSelect />
        {!showsBytes && <CodeControls />}
      </div>
      {showsBytes ? <BinaryBytes /> : <Code />}
    </>
  );
}
