import { setupOf, withLaunch } from "@clplay/experiment/plan";
import { sizeFrom } from "@clplay/experiment/typed";
import { ArrowUp, Plus, Redo2, RotateCcw, Trash2, Undo2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import { mayBuild } from "@/state/drafts/draft.ts";
import { SetupEditor } from "@/state/setup/editor.ts";
import { asLaunched } from "@/state/setup/own.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { Select } from "@/ui/fields.tsx";
import { keyOf } from "@/ui/keys.ts";
import { Empty, Failure, numbered, Scroller } from "@/ui/pieces.tsx";
import { useDocument, useDraft, usePage, useRevision, useSlice } from "../hooks.ts";
import { KeptSettings } from "./kept.tsx";
import { LaunchFields } from "./launch-fields.tsx";
import { TextSetting } from "./setting.tsx";
import { ifGiven } from "./text.ts";
import { usePlan } from "./use-plan.ts";
import type { SetupView } from "./view.ts";

function LaunchCard({ at, kernel, view }: { at: number; kernel: string; view: SetupView }) {
  const { editor } = view;
  const isOneOfMany = view.own.launches.length > 1;
  return (
    <li className="launch">
      <div className="row">
        <Select
          label={`Kernel to launch${isOneOfMany ? ` ${at + 1}` : ""}`}
          value={kernel}
          options={editor.kernels.map(({ name }) => name)}
          onChange={(other) => editor.launchKernel(at, other)}
        />
        <span className="spacer" />
        {at > 0 && (
          <IconButton
            label={`Move launch ${at + 1} up`}
            icon={ArrowUp}
            onClick={() =>
              editor.setLaunches((launches) =>
                launches.toSpliced(at - 1, 2, ...launches.slice(at - 1, at + 1).reverse()),
              )
            }
          />
        )}
        {isOneOfMany && (
          <IconButton
            label={`Remove launch ${at + 1}`}
            icon={Trash2}
            onClick={() => editor.setLaunches((launches) => launches.toSpliced(at, 1))}
          />
        )}
      </div>
      <LaunchFields view={view} place={at} />
    </li>
  );
}

function UndoBar() {
  const { undo, redo } = usePage().settings;
  const { past, future } = useSlice("settings");
  // A button that is disabled would drop the keyboard's focus at the last step.
  return (
    <div className="row undo-bar">
      <span className="grow muted">
        <i>Slanted</i> values are proposed.
      </span>
      <IconButton label="Undo" icon={Undo2} aria-disabled={past.length === 0} onClick={undo} />
      <IconButton label="Redo" icon={Redo2} aria-disabled={future.length === 0} onClick={redo} />
    </div>
  );
}

export function ArgumentsPanel() {
  const { drafts, settings, messages } = usePage();
  const isAllowed = useDraft(mayBuild);
  const kernels = useSlice("builds", (state) => state.kernels);
  const document = asLaunched(
    useDocument((whole) => whole),
    kernels,
  );
  // The kernels may be about to change, and an edit would then go to a launch that is dropped.
  const revision = useRevision();
  const isLive = useSlice("preferences", ({ buildsAsYouType }) => buildsAsYouType);
  const isChanging = useSlice(
    "builds",
    ({ attempt }) => attempt?.state === "building" || (isLive && attempt?.revision !== revision),
  );
  const { planned = { buffers: {}, launches: [] }, error, isPlanning } = usePlan();
  const own = kernels.length > 0 ? withLaunch(setupOf(document), kernels, true) : setupOf(document);
  if (own.launches.length === 0 && !error) {
    return (
      <Empty>
        {isAllowed
          ? "Arguments are proposed here once the source builds and has a kernel."
          : "This document has no launches of its own. They are proposed when you press Build or Run."}
      </Empty>
    );
  }
  const editor = new SetupEditor(drafts, kernels);
  // An earlier plan may be that of other kernels.
  const launches = own.launches.map(({ kernel }, at) =>
    planned.launches[at]?.kernel === kernel ? planned.launches[at] : { kernel },
  );
  const view = { own, planned: { ...planned, launches }, editor };
  const next = kernels.find(({ name }) => own.launches.every(({ kernel }) => kernel !== name)) ?? kernels[0];

  function onKeyDown(event: KeyboardEvent) {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && keyOf(event);
    if (key !== "Z" && key !== "Y") return;
    event.preventDefault();
    messages.reporting(key === "Y" || event.shiftKey ? settings.redo : settings.undo)();
  }
  return (
    <Scroller label="Launches">
      <fieldset className="setup" disabled={kernels.length === 0 || isChanging || isPlanning} onKeyDown={onKeyDown}>
        <div className="setup-head">
          <UndoBar />
          {error && <Failure>{error}</Failure>}
        </div>
        <ol>
          {numbered(own.launches).map(([at, { kernel }]) => (
            <LaunchCard key={at} at={at} kernel={kernel} view={view} />
          ))}
        </ol>
        <div className="fields padded">
          <TextSetting
            caption="Steps"
            label="Steps"
            title="How many times the launches repeat"
            placeholder="1"
            own={ifGiven(document.steps, String)}
            onChange={(text) => editor.setSteps(ifGiven(text, sizeFrom))}
          />
          <Button icon={Plus} onClick={() => next && editor.launchKernel(own.launches.length, next.name)}>
            Add a launch
          </Button>
          <Button icon={RotateCcw} onClick={() => editor.resetAll()}>
            Propose again
          </Button>
        </div>
        <KeptSettings kernels={kernels} />
      </fieldset>
    </Scroller>
  );
}
