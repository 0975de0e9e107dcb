import { describeCounts, describeLarger, describeMethod, describePeaks } from "@clplay/experiment/profile";
import type { Advice, Peaks, ProfileResult } from "@clplay/protocol";
import { Gauge, X } from "lucide-react";
import { companionsOf } from "@/state/profile/profiles.ts";
import { rooflineOf } from "@/state/profile/roofline.ts";
import type { Run } from "@/state/runs.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { Checkbox, Select } from "@/ui/fields.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { useDocument, usePage, useRevision, useSlice } from "../../hooks.ts";
import { Lanes } from "./lanes.tsx";
import { RooflinePlot } from "./roofline.tsx";

/** With `isAtHand`, the shown run has a profile that still holds. */
export function ProfileButton({ isAtHand }: { isAtHand: boolean }) {
  const { profiles } = usePage();
  const isClosed = useSlice("profiles", (state) => state.isClosed);
  if (isAtHand && !isClosed) return null;
  return (
    <Button
      icon={Gauge}
      title={isAtHand ? "Show this run's profile" : "Run again, and count what each line does"}
      onClick={() => (isAtHand ? profiles.reopen() : profiles.start())}
    >
      Profile
    </Button>
  );
}

function Roofline({ run, peaks }: { run: Run; peaks: Peaks }) {
  const { launch, counted } = useSlice("profiles");
  const history = useSlice("runs", (state) => state.history);
  const pinned = useSlice("runs", (state) => state.pinned);
  const plotted = [run, ...companionsOf(run, { history, pinned })].map((own) => ({
    run: own,
    counts: own.profile?.launches ?? counted.get(own) ?? [],
    role: own === run ? ("shown" as const) : own === pinned ? ("pinned" as const) : ("earlier" as const),
  }));
  return <RooflinePlot roofline={rooflineOf(plotted, launch, peaks)} />;
}

const asDiagnostic = ({ message, cure, file, line }: Advice) =>
  ({ severity: "warning", message, hint: cure, file, line }) as const;

export function Profile({ run, profile: { launches, model, peaks, larger } }: { run: Run; profile: ProfileResult }) {
  const { profiles, overlay, marks } = usePage();
  const chosen = useSlice("profiles", ({ launch }) => launch);
  const isClosed = useSlice("profiles", (state) => state.isClosed);
  const isAtLines = useSlice("overlay", ({ shown }) => shown === "profile");
  const isCurrent = useRevision() === run.revision;
  const isSameSetup = useDocument((document) => document === run.document);
  const launch = launches[chosen];
  if (!launch || !model || isClosed) return null;
  return (
    <section className="profile" aria-label="Profile">
      <div className="row padded">
        <h3>Profile</h3>
        {launches.length > 1 && (
          <Select
            label="Profiled launch"
            value={String(chosen)}
            options={launches.map(({ kernel }, at) => [String(at), `${at + 1}: ${kernel}`] as const)}
            onChange={(at) => profiles.choose(Number(at))}
          />
        )}
        <span className="spacer" />
        {isCurrent && (
          <Checkbox checked={isAtLines} onChange={(isOn) => (isOn ? profiles.showLines() : overlay.hide("profile"))}>
            At the lines
          </Checkbox>
        )}
        <IconButton icon={X} label="Close the profile" onClick={profiles.close} />
      </div>
      {launch.bound && (
        <p className="callout">
          {launch.bound.message}{" "}
          {larger && isCurrent && isSameSetup && (
            <Button onClick={() => profiles.tryLarger(larger)}>Try {describeLarger(larger)}</Button>
          )}
        </p>
      )}
      <ProblemList
        label="Advice"
        diagnostics={launch.advice.map(asDiagnostic)}
        onSelect={(place) => isCurrent && marks.reveal(place)}
      />
      <p className="footnote">
        {describeCounts(launch)}. {launch.doubt && <span className="warn">{launch.doubt}</span>}{" "}
        {describeMethod(launches, model, run.device?.type)}
      </p>
      <Lanes key={`${run.number} ${chosen}`} launch={launch} model={model} />
      {peaks && (
        <>
          <Roofline run={run} peaks={peaks} />
          <div className="row under-times">
            <p className={`footnote grow ${peaks.wasBusy ? "warn" : ""}`}>{describePeaks(peaks)}</p>
            <Button look="quiet" onClick={() => profiles.start(true)}>
              Measure again
            </Button>
          </div>
        </>
      )}
    </section>
  );
}
