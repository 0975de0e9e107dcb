import { Download } from "lucide-react";
import { Button } from "@/ui/button.tsx";
import { reporting } from "@/ui/notices.tsx";
import { Scroller } from "@/ui/pieces.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { downloadBinary } from "../binary/download.ts";
import { BinaryPanel } from "../binary/panel.tsx";
import { OptionsPanel } from "../options/panel.tsx";
import { Preprocessed } from "../options/preprocessed.tsx";
import { buildTabs, prefer, usePreferences } from "../shell/preferences.ts";
import { AllDevices } from "./all-devices.tsx";
import { useRevision } from "./input.ts";
import { ProblemList } from "./problems.tsx";
import { useShownProblems } from "./shown.ts";
import { BuildStatus } from "./status.tsx";
import { useBuild, useVerdict } from "./store.ts";

/** While a build is at work the last answer stays unmarked, or the mark would blink at every key. */
function useAge() {
  const revision = useRevision();
  const answered = useBuild(({ problems }) => problems.revision);
  const isBuilding = useBuild(({ attempt }) => attempt?.state === "building");
  const isLive = usePreferences(({ buildsAsYouType }) => buildsAsYouType);
  const hasEnded = useBuild(({ attempt }) => attempt?.state === "ended");
  return {
    isKnown: answered >= 0,
    isOld: answered >= 0 && answered !== revision && !isBuilding && (!isLive || hasEnded),
  };
}

const OldTag = () => <span className="tag warn">of an earlier text</span>;

function Problems() {
  const { diagnostics, isProvisional } = useShownProblems();
  const { isKnown, isOld } = useAge();
  return (
    <div className="column">
      <h3 className="caption">
        Problems {isOld && <OldTag />}{" "}
        {isProvisional && diagnostics.length > 0 && (
          <span className="tag" title="From clangd. The driver's verdict will replace them.">
            provisional
          </span>
        )}
      </h3>
      <div className="scroller">
        <ProblemList label="Problems" diagnostics={diagnostics} />
        {diagnostics.length === 0 && (
          <p className="quiet-note">
            {isKnown ? "No errors or warnings." : "Errors and warnings show here after a build."}
          </p>
        )}
      </div>
    </div>
  );
}

function BuildLog() {
  const log = useBuild((state) => state.log);
  const { isKnown, isOld } = useAge();
  return (
    <div className="column">
      <h3 className="caption">Log {isOld && log && <OldTag />}</h3>
      <Scroller label="Build log" role="log">
        {log.trim() ? (
          <pre>{log}</pre>
        ) : (
          <p className="quiet-note">
            {isKnown ? "The compiler printed nothing." : "The compiler's own output shows here."}
          </p>
        )}
      </Scroller>
    </div>
  );
}

const ProblemsAndLog = () => (
  <div className="halves">
    <Problems />
    <BuildLog />
  </div>
);

function DownloadButton() {
  const verdict = useVerdict();
  return (
    <Button
      look="quiet"
      icon={Download}
      disabled={!verdict?.ok}
      onClick={reporting(() => downloadBinary(verdict?.buildId ?? "", "raw"))}
    >
      Download binary
    </Button>
  );
}

const PANELS = {
  Build: ProblemsAndLog,
  Options: OptionsPanel,
  "All devices": AllDevices,
  Binary: BinaryPanel,
  Preprocessed,
};

export function BuildPanel() {
  const tab = usePreferences(({ buildTab }) => buildTab);
  const Panel = PANELS[tab];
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
          onSelect={(buildTab) => prefer({ buildTab })}
        />
      </div>
      <div className="column" role="tabpanel" aria-label={`${tab} view`}>
        <Panel />
      </div>
    </section>
  );
}
