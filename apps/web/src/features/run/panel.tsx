import { Tabs } from "@/ui/tabs.tsx";
import { ArgumentsPanel } from "../arguments/panel.tsx";
import { prefer, runTabs, usePreferences } from "../shell/preferences.ts";
import { TunePanel } from "../tune/panel.tsx";
import { useWork } from "../work/store.ts";
import { RunHistory } from "./history.tsx";
import { RunOutput } from "./output.tsx";

const PANELS = { Output: RunOutput, Arguments: ArgumentsPanel, History: RunHistory, Tune: TunePanel };

export function ResultsPanel() {
  const tab = usePreferences(({ runTab }) => runTab);
  const workId = useWork(({ work }) => work.id);
  const Panel = PANELS[tab];
  return (
    <section className="column" aria-label="Results">
      <div className="bar">
        <Tabs
          label="Result views"
          tabs={runTabs.map((id) => ({ id }))}
          selected={tab}
          onSelect={(runTab) => prefer({ runTab })}
        />
      </div>
      <div className="column" role="tabpanel" aria-label={`${tab} view`}>
        <Panel key={workId} />
      </div>
    </section>
  );
}
