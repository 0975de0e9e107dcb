import { Pairing, Spans, stepToLine, TraceRecord } from "@clplay/experiment/trace";
import type { ClDocument, Diagnostic, ParamsOf, RecordedTrace, TraceChoice } from "@clplay/protocol";
import type { Builds } from "../builds.ts";
import type { Connection } from "../connection.ts";
import type { Devices } from "../devices.ts";
import type { Drafts } from "../drafts/current.ts";
import { type Jobs, whyEnded } from "../jobs.ts";
import type { Marks } from "../marks.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { Overlay } from "../overlay.ts";
import type { Preferences } from "../preferences.ts";
import type { Program } from "../program.ts";
import type { Runs } from "../runs.ts";
import { createSlice } from "../slice.ts";
import { notesAt } from "./notes.ts";

export interface Trace {
  recorded: RecordedTrace;
  spans: Spans;
  revision: number;
  document: ClDocument;
}

/** What a trace can be held against, beside a device's id. */
export const PINNED = "pinned";

interface TracingState {
  /** Set while a trace is open. Once an element's writer is known, it is that work-item. */
  choice?: TraceChoice;
  isBusy: boolean;
  error?: string;
  shown?: Trace;
  cursor: number;
  /** Whether each edit that builds is traced. It holds for one document, and is never stored. */
  isLive: boolean;
  beside?: string;
  other?: { name: string; pairing?: Pairing; error?: string };
  view: "Variables" | "Steps" | "Iterations";
}

const blank = (): TracingState => ({
  choice: undefined,
  isBusy: false,
  error: undefined,
  shown: undefined,
  cursor: 0,
  isLive: false,
  beside: undefined,
  other: undefined,
  view: "Variables",
});

interface Needs {
  connection: Connection;
  jobs: Jobs;
  preferences: Preferences;
  drafts: Drafts;
  devices: Devices;
  program: Program;
  builds: Builds;
  runs: Runs;
  marks: Marks;
  overlay: Overlay;
}

export function createTracing({
  connection,
  jobs,
  preferences,
  drafts,
  devices,
  program,
  builds,
  runs,
  marks,
  overlay,
}: Needs) {
  const slice = createSlice(blank());
  const fetchRecord = (params: ParamsOf<"record">) =>
    jobs.cancellable((signal) => connection.call("record", params, { signal }));

  function paint(): void {
    const { shown, cursor, other } = slice.get();
    if (shown?.revision === program.revision()) overlay.show("trace", notesAt(shown.spans, cursor, other?.pairing));
    else overlay.hide("trace");
  }

  function moveTo(cursor?: number): void {
    const { shown } = slice.get();
    if (!shown || cursor === undefined || cursor >= shown.spans.count) return;
    slice.set({ cursor });
    paint();
    if (shown.revision === program.revision()) marks.reveal(shown.spans.statementOf(cursor), { keepsFocus: true });
  }

  /** The other side gets the same work-item and, on another device, the very same arguments. */
  async function otherSide({ recorded, spans, document }: Trace, choice: TraceChoice): Promise<TracingState["other"]> {
    const { beside } = slice.get();
    const pinned = beside === PINNED ? runs.get().pinned : undefined;
    const device = pinned?.device ?? devices.get().devices.find(({ id }) => id === beside);
    if (!device) return undefined;
    const name = pinned ? `in pinned run ${pinned.number}` : `on ${device.name}`;
    const own = pinned ? { ...pinned.document, ...pinned.result.setup } : { ...document, ...recorded.setup };
    try {
      const other = await fetchRecord({ ...program.runParams(device), document: own, ...choice });
      return { name, pairing: new Pairing(spans.record, new TraceRecord(other)) };
    } catch (error) {
      return { name, error: whyEnded(error) };
    }
  }

  let asked: { revision: number; document: ClDocument } | undefined;

  /** Cancelling would end the warm worker, so a newer wish waits, and those between are dropped. */
  const fulfil = oneAtATime(async (wish: typeof asked, then: (spans: Spans) => void, runId?: string) => {
    const { choice: wanted } = slice.get();
    if (!wish || wish !== asked || !wanted) return;
    try {
      const now = Object.assign(wish, { revision: program.revision(), document: drafts.document() });
      const recorded = await fetchRecord({ ...program.runParams(), ...wanted, runId });
      if (wish !== asked) return;
      const shown = { ...now, recorded, spans: new Spans(new TraceRecord(recorded)) };
      const choice = { item: recorded.item, launch: recorded.launch, step: recorded.step, aim: wanted.aim };
      const cursor = Math.max(0, Math.min(slice.get().cursor, shown.spans.count - 1));
      slice.set({ shown, choice, cursor, error: undefined, other: undefined });
      paint();
      then(shown.spans);
      const other = await otherSide(shown, choice);
      if (wish === asked) slice.set({ other, isBusy: false });
    } catch (error) {
      if (wish === asked) slice.set({ shown: undefined, other: undefined, error: whyEnded(error), isBusy: false });
    }
    if (wish === asked) paint();
  });

  function ask(choice: TraceChoice, then: (spans: Spans) => void = () => {}, runId?: string): Promise<void> {
    asked = { revision: program.revision(), document: drafts.document() };
    slice.set({ choice, isBusy: true });
    return fulfil(asked, then, runId);
  }

  /** For a user's own request. With a place, the cursor goes to that line unless a bad access is there to see. */
  async function trace(choice: TraceChoice, place?: Pick<Diagnostic, "file" | "line">): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    const { shown: run } = runs.get();
    const isCurrent = run?.revision === program.revision() && run.document === drafts.document();
    const start = (spans: Spans) => {
      const first = spans.firstOfInterest;
      moveTo((place && stepToLine(spans, first - 1, place.file, place.line)) ?? first);
    };
    await ask(choice, start, choice.element && isCurrent ? run.result.runId : undefined);
  }

  const traceFinding = (finding: Diagnostic) => trace(finding.workItem ?? {}, finding);

  async function holdBeside(beside?: string): Promise<void> {
    const { choice } = slice.get();
    if (!choice || !(await program.consentTo("run"))) return;
    slice.set({ beside });
    await ask(choice);
    const { shown, other } = slice.get();
    const event = other?.pairing?.firstDifference;
    if (event !== undefined) moveTo(shown?.spans.stepOf(event));
  }

  async function setLive(isLive: boolean): Promise<void> {
    if (isLive && !(await program.consentTo("run"))) return;
    slice.set({ isLive });
    if (isLive) preferences.set({ buildsAsYouType: true });
    follow();
  }

  function follow(): void {
    const { isLive, choice } = slice.get();
    const isAsked = asked?.revision === program.revision() && asked.document === drafts.document();
    if (isLive && choice && !isAsked && builds.verdict()?.ok && program.refusals.size === 0) ask(choice);
  }

  function close(): void {
    asked = undefined;
    slice.set(blank());
    overlay.hide("trace");
  }

  builds.subscribe(follow);
  drafts.subscribe(() => queueMicrotask(follow));
  drafts.onSwitch(close);
  runs.subscribe(({ history: [run] }, before) => {
    const { choice } = slice.get();
    const hasRun = run !== before.history[0] && run?.result.build.ok && run.revision === program.revision();
    if (choice && hasRun && !run.profile) ask(choice);
  });

  /** Moves the cursor as a debugger's key does. */
  function move(way: (spans: Spans, from: number) => number | undefined): void {
    const { shown, cursor } = slice.get();
    if (shown?.spans.count) moveTo(way(shown.spans, cursor));
  }

  return { ...slice, trace, traceFinding, moveTo, move, holdBeside, setLive, close };
}
