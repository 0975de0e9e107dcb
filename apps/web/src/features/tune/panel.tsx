import { formatDuration } from "@clplay/experiment/data";
import {
  adviceOn,
  describeConfiguration,
  describeGain,
  headerOf,
  leadersOf,
  ranked,
  trialsAsCsv,
} from "@clplay/experiment/tuning";
import { Gauge } from "lucide-react";
import { Button } from "@/ui/button.tsx";
import { download } from "@/ui/download.ts";
import { Menu } from "@/ui/menu.tsx";
import { Empty, Failure, plural } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { usePage, useRevision, useSlice } from "../hooks.ts";
import { SearchSpace } from "./space.tsx";
import { TrialChart, TrialTable } from "./trials.tsx";

export function TunePanel() {
  const { tuning, marks } = usePage();
  const { isRunning, started, trials, startMs, diagnostics, ended, revision, deviceName } = useSlice("tuning");
  const isOld = useRevision() !== revision;
  const { best, ties } = leadersOf(trials);
  const winner = tuning.applicable();
  const exports = [
    { label: "CSV", run: () => download("trials.csv", trialsAsCsv(trials)) },
    {
      label: "JSON",
      run: () => download("trials.json", JSON.stringify({ best, ties, trials, startMs, diagnostics }, null, 2)),
    },
    {
      label: "The winner as a header",
      disabled: !best || ended !== undefined,
      run: () => best && download("tuned.h", headerOf(best, deviceName)),
    },
  ];
  // Each trial is checked, and then timed.
  const done = trials.reduce((sum, { outcome }) => sum + (outcome === "checked" ? 0.8 : 1), 0);
  return (
    <div className="scroller">
      <SearchSpace />
      <div className="row padded">
        <Button look="primary" icon={Gauge} disabled={isRunning} onClick={tuning.start}>
          Start tuning
        </Button>
        <span className="grow muted">
          {started &&
            `${trials.length < started.total ? `${trials.length} of ` : ""}${plural(started.total, "configuration")}${started.spaceSize > started.total ? `, searched among ${started.spaceSize}` : ""}`}
        </span>
        {isRunning && <progress aria-label="Tuning" max={started?.total} value={started && done} />}
        {!isRunning && trials.length > 0 && <Menu label="Save trials" items={exports} />}
      </div>
      {trials.length > 0 && isOld && (
        <p className="footnote warn">
          These trials are from before the last change of the source, the options or the device.
        </p>
      )}
      {ended && <Failure>{ended}</Failure>}
      {!isRunning && !ended && started && !best && (
        <Failure>No configuration gave a result that is known to be right.</Failure>
      )}
      {best && (
        <div className="callout row">
          <span className="grow">
            {isRunning ? "Best so far" : "Best"}: <strong className="mono">{describeConfiguration(best)}</strong> at{" "}
            {formatDuration(best.medianMs)}
            {describeGain({ best, ties, trials, startMs })}.
            {!isRunning &&
              ties.length > 0 &&
              ` Within noise of it: ${ties.length > 1 ? "trials" : "trial"} ${ties
                .toSorted((a, b) => a - b)
                .map((index) => index + 1)
                .join(", ")}.`}
          </span>
          {winner && <Button onClick={() => tuning.apply(winner)}>Apply the winner</Button>}
        </div>
      )}
      <ProblemList
        label="Notes on the sweep"
        diagnostics={[...diagnostics, ...adviceOn(trials, "page")]}
        onSelect={marks.reveal}
      />
      {ranked(trials).length > 1 && <TrialChart trials={trials} />}
      {trials.length > 0 && <TrialTable trials={trials} bestIndex={best?.index} />}
      {!isRunning && !started && !ended && (
        <Empty>
          Tuning tries each combination, checks its output and times it. With nothing filled in, it tries the local
          sizes that fit.
        </Empty>
      )}
    </div>
  );
}
