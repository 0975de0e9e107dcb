import { sizeFrom } from "@clplay/experiment/typed";
import type { Launch, Setup } from "@clplay/protocol";
import { ArrowUp, Plus, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { mayBuild } from "@/state/drafts/draft.ts";
import { asLaunched, SetupEditor } from "@/state/setup-editor.ts";
import type { Store } from "@/state/store.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { Captioned, Select, TextField } from "@/ui/fields.tsx";
import { Empty, Failure, numbered, Scroller } from "@/ui/pieces.tsx";
import { useDocument, useDraft, usePage, useQuery, useRevision, useSlice, useVerdict } from "../hooks.ts";
import { ArgumentRow } from "./argument.tsx";
import { sizesOrOpen, sizesText } from "./text.ts";

const SIZES = [
  ["global", "Global size", "auto"],
  ["local", "Local size", "driver's"],
  ["offset", "Offset", "0"],
] as const;

function LaunchCard({ at, launch, setup, editor }: { at: number; launch: Launch; setup: Setup; editor: SetupEditor }) {
  const parameters = editor.kernels.find(({ name }) => name === launch.kernel)?.parameters;
  const suffix = setup.launches.length > 1 ? ` of launch ${at + 1}` : "";
  return (
    <li className="launch">
      <div className="row">
        <Select
          label={`Kernel to launch${suffix && ` ${at + 1}`}`}
          value={launch.kernel}
          options={editor.kernels.map(({ name }) => name)}
          onChange={(kernel) => editor.setLaunches((launches) => launches.with(at, { kernel }))}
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
        {suffix && (
          <IconButton
            label={`Remove launch ${at + 1}`}
            icon={Trash2}
            onClick={() => editor.setLaunches((launches) => launches.toSpliced(at, 1))}
          />
        )}
      </div>
      <div className="fields">
        {SIZES.map(([field, caption, placeholder]) => (
          <Captioned key={field} caption={caption}>
            <TextField
              label={caption + suffix}
              placeholder={placeholder}
              value={sizesText(launch[field])}
              onCommit={(text) => editor.setLaunch(at, { [field]: sizesOrOpen(text) })}
            />
          </Captioned>
        ))}
      </div>
      <ul>
        {numbered(launch.args ?? []).map(([index, argument]) => (
          <ArgumentRow
            key={argument.name ?? index}
            launch={at}
            argument={argument}
            parameter={argument.name ? parameters?.find(({ name }) => name === argument.name) : parameters?.[index]}
            setup={setup}
            editor={editor}
          />
        ))}
      </ul>
    </li>
  );
}

async function proposeAgain({ messages, drafts }: Store) {
  const choice = await messages.ask(
    "Propose everything again?",
    "The document's launches, buffers and expectations are replaced.",
    ["Keep them", "Replace them"],
  );
  if (choice === "Replace them") drafts.edit({ launches: undefined, buffers: undefined, steps: undefined });
}

/** While an edit cannot be planned, it is shown over the last plan, so that the user can mend it in place. */
function overlaid(planned: Setup | undefined, own: Setup): Setup {
  const launches = own.launches.map((launch, at) => {
    const old = planned?.launches[at]?.kernel === launch.kernel ? planned.launches[at] : undefined;
    return {
      ...old,
      ...launch,
      args:
        old?.args?.map((argument) => launch.args?.find(({ name }) => name === argument.name) ?? argument) ??
        launch.args,
    };
  });
  return {
    launches: launches.length > 0 ? launches : (planned?.launches ?? []),
    buffers: { ...planned?.buffers, ...own.buffers },
  };
}

export function ArgumentsPanel() {
  const page = usePage();
  const verdict = useVerdict();
  const buffers = useDocument((document) => document.buffers);
  const launches = useDocument((document) => document.launches);

  const isAllowed = useDraft(mayBuild);
  const kernels = useSlice("builds", (state) => state.kernels);
  const steps = useDocument((document) => asLaunched(document, kernels).steps);
  // The kernels may be about to change, and an edit would then go to a launch that is dropped.
  const revision = useRevision();
  const isLive = useSlice("preferences", ({ buildsAsYouType }) => buildsAsYouType);
  const isChanging = useSlice(
    "builds",
    ({ attempt }) => attempt?.state === "building" || (isLive && attempt?.revision !== revision),
  );
  const [last, setLast] = useState<Setup>();
  const mayPlan = verdict?.ok === true && isAllowed;
  const { value: planned, error } = useQuery(
    (queries) => (mayPlan ? queries.plan().then((setup) => ({ setup, verdict })) : undefined),
    [verdict, buffers, launches, isAllowed],
  );
  // The fields still show the last build's plan, and would change under the user's keys.
  const isPlanning = mayPlan && !error && planned?.verdict !== verdict;
  const value = planned?.setup;
  if (value && value !== last) setLast(value);
  const setup = (verdict?.ok && value) || overlaid(last, { buffers: buffers ?? {}, launches: launches ?? [] });
  const editor = new SetupEditor(page.drafts, kernels);
  if (setup.launches.length === 0 && !error) {
    return (
      <Empty>
        {isAllowed
          ? "Arguments are proposed here once the source builds and has a kernel."
          : "This document has no launches of its own. They are proposed when you press Build or Run."}
      </Empty>
    );
  }
  return (
    <Scroller label="Launches">
      <fieldset className="setup" disabled={kernels.length === 0 || isChanging || isPlanning}>
        {error && <Failure>{error}</Failure>}
        <ol>
          {numbered(setup.launches).map(([at, launch]) => (
            <LaunchCard key={at} at={at} launch={launch} setup={setup} editor={editor} />
          ))}
        </ol>
        <div className="fields padded">
          <Captioned caption="Steps">
            <TextField
              label="Steps"
              title="How many times the launches repeat"
              placeholder="1"
              value={String(steps ?? "")}
              onCommit={(text) => editor.setSteps(text ? sizeFrom(text) : undefined)}
            />
          </Captioned>
          <Button
            icon={Plus}
            onClick={() =>
              editor.setLaunches((all) => [
                ...all,
                {
                  kernel:
                    (kernels.find(({ name }) => all.every(({ kernel }) => kernel !== name)) ?? kernels[0])?.name ?? "",
                },
              ])
            }
          >
            Add a launch
          </Button>
          <Button icon={RotateCcw} onClick={() => proposeAgain(page)}>
            Propose again
          </Button>
        </div>
      </fieldset>
    </Scroller>
  );
}
