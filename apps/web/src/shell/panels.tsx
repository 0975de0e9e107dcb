import { ArgumentsPanel } from "@/features/arguments/panel.tsx";
import { BinaryPanel } from "@/features/binary/panel.tsx";
import { AllDevices } from "@/features/build/all-devices.tsx";
import { DownloadButton, ProblemsAndLog } from "@/features/build/panel.tsx";
import { BuildStatus } from "@/features/build/status.tsx";
import { useDraft, usePage, useSlice } from "@/features/hooks.ts";
import { OptionsPanel } from "@/features/options/panel.tsx";
import { Preprocessed } from "@/features/options/preprocessed.tsx";
import { RunHistory } from "@/features/run/history.tsx";
import { RunOutput } from "@/features/run/output.tsx";
import { TracePanel } from "@/features/trace/panel.tsx";
import { TunePanel } from "@/features/tune/panel.tsx";
import { buildTabs, runTabs } from "@/state/preferences.ts";
import { Tabs } from "@/ui/tabs.tsx";

const COMPILER_PANELS = {
  Build: ProblemsAndLog,
  Options: OptionsPanel,
  "All devices": AllDevices,
  Binary: BinaryPanel,
  Preprocessed,
};

export function CompilerPanel() {
  const { preferences } = usePage();
  const tab = useSlice("preferences", ({ buildTab }) => buildTab);
  const Panel = COMPILER_PANELS[tab];
  return (
    <section className="column" aria-label="Compiler">
      <div className="bar">
        <BuildStatus />
        <DownloadButton />
      </div>
      <div className="bar">
        <Tabs
          label="Compiler views"
          tabs={buildTabs.map((id) => ({ id }))}
          selected={tab}
          onSelect={(buildTab) => preferences.set({ buildTab })}
        />
      </div>
      <div className="column" role="tabpanel" aria-label={`${tab} view`}>
        <Panel />
      </div>
    </section>
  );
}

const RESULT_PANELS = {
  Output: RunOutput,
  Arguments: ArgumentsPanel,
  Trace: TracePanel,
  History: RunHistory,
  Tune: TunePanel,
};

export function ResultsPanel() {
  const { preferences } = usePage();
  const tab = useSlice("preferences", ({ runTab }) => runTab);
  const draftId = useDraft((draft) => draft.id);
  const Panel = RESULT_PANELS[tab];
  return (
    <section className="column" aria-label="Results">
      <div className="bar">
        <Tabs
          label="Result views"
          tabs={runTabs.map((id) => ({ id }))}
          selected={tab}
          onSelect={(runTab) => preferences.set({ runTab })}
        />
      </div>
      <div className="column" role="tabpanel" aria-label={`${tab} view`}>
        <Panel key={draftId} />
      </div>
    </section>
  );
}
