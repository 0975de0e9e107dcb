import { aimFrom, choiceFrom } from "@clplay/experiment/trace";
import { badInput, type TraceChoice } from "@clplay/protocol";
import { PINNED } from "@/state/trace/tracing.ts";
import { Button } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Captioned, Checkbox, Select, TextField } from "@/ui/fields.tsx";
import { numbered } from "@/ui/pieces.tsx";
import { useDocument, usePage, useSelectedDevice, useSlice } from "../hooks.ts";

/** The present choice, and a way to trace it with some changes. */
function useChoice() {
  const { tracing } = usePage();
  const { reporting } = useUi();
  const choice = useSlice("tracing", (state) => state.choice) ?? {};
  return [choice, reporting((changes: TraceChoice) => tracing.trace({ ...choice, ...changes }))] as const;
}

export function ChoiceFields() {
  const [{ item, element, launch = 0, step = 0 }, change] = useChoice();
  const launches = useDocument((document) => document.launches) ?? [];
  const hasSteps = useDocument(({ steps = 1 }) => steps !== 1);
  function choose(text: string) {
    const typed = text === "" ? {} : choiceFrom(text);
    change({
      item: undefined,
      element: undefined,
      ...typed,
      ...(typed.element && { launch: undefined, step: undefined }),
    });
  }
  function setStep(text: string) {
    if (!/^\d+$/.test(text)) throw badInput("Steps count from 0.");
    change({ step: Number(text), element: undefined });
  }
  return (
    <div className="fields padded">
      <Captioned caption="Work-item or element" wide>
        <TextField
          label="Work-item or element"
          placeholder="17, or 3,4, or out[17]"
          value={element ? `${element.buffer}[${element.index.join(", ")}]` : (item?.join(", ") ?? "")}
          onCommit={choose}
        />
      </Captioned>
      {launches.length > 1 && (
        <Captioned caption="Launch">
          <Select
            label="Traced launch"
            value={String(launch)}
            options={numbered(launches).map(([at, { kernel }]) => [String(at), `${at + 1}: ${kernel}`] as const)}
            onChange={(at) => change({ launch: Number(at), element: undefined })}
          />
        </Captioned>
      )}
      {hasSteps && (
        <Captioned caption="Step">
          <TextField label="Traced step" value={String(step)} onCommit={setStep} />
        </Captioned>
      )}
      <Button onClick={() => change({})}>Trace</Button>
    </div>
  );
}

export function AimFields() {
  const [{ aim }, change] = useChoice();
  const line = aim ? [aim.file, aim.line].filter(Boolean).join(":") : "";
  const iterations = aim?.iterations?.join("-") ?? "";
  return (
    <div className="fields padded">
      <Captioned caption="Keep only line" wide>
        <TextField
          label="Keep only line"
          placeholder="12, or common.h:12"
          value={line}
          onCommit={(text) => change({ aim: text ? aimFrom(text, iterations) : undefined })}
        />
      </Captioned>
      <Captioned caption="Or its loop's iterations" wide>
        <TextField
          label="Keep iterations"
          placeholder="5000-5010"
          disabled={!aim}
          value={iterations}
          onCommit={(text) => change({ aim: aimFrom(line, text) })}
        />
      </Captioned>
    </div>
  );
}

export function LiveFields() {
  const { tracing, messages } = usePage();
  const { isLive, beside = "" } = useSlice("tracing");
  const selected = useSelectedDevice();
  const others = useSlice("devices", ({ devices }) => devices).filter(({ id }) => id !== selected?.id || id === beside);
  const pinned = useSlice("runs", (state) => state.pinned);
  const options = [
    ["", "Beside no other"],
    ...(pinned || beside === PINNED ? [[PINNED, "Beside the pinned run"] as const] : []),
    ...others.map(({ id, name }) => [id, `Beside ${name}`] as const),
  ] as const;
  return (
    <div className="row padded">
      <Select
        label="Other trace"
        value={beside}
        options={options}
        onChange={(id) => tracing.holdBeside(id || undefined)}
      />
      <span className="spacer" />
      <Checkbox
        title="Runs the kernel after each change that builds"
        checked={isLive}
        onChange={messages.reporting(tracing.setLive)}
      >
        Trace as you type
      </Checkbox>
    </div>
  );
}
