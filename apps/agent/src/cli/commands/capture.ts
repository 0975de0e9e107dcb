import { join } from "node:path";
import type { CaptureResult } from "@clplay/engine/capture/finish";
import { startCapture } from "@clplay/engine/capture/start";
import type { LaunchRange } from "@clplay/engine/capture/tallies";
import { formatDuration } from "@clplay/experiment/data";
import { limits } from "@clplay/protocol/limits";
import { quoteWord } from "@clplay/source/options";
import { stateFolder } from "../../installation.ts";
import { type Ending, endLike, runApplication } from "../application.ts";
import type { JsonFlags } from "../flags.ts";
import { printable, printJson, showProgress, tableLines } from "../terminal.ts";

interface CaptureFlags extends JsonFlags {
  output: string;
  kernel?: string[];
  launches?: LaunchRange;
  limit?: number;
}

/** More than lie between two launches that are timed. */
const MOST_SUGGESTED = 32;

const NOTHING_SEEN =
  "The application made no OpenCL program that clplay could see. It must use a loader: ocl-icd from 2.3 on, Khronos's or CUDA's.";

/** Why the user may lack what they came for. */
function hintsOn({ kernels, captures, notCaptured, sawOpenCl }: CaptureResult, ending: Ending, flags: CaptureFlags) {
  if (!sawOpenCl) return [NOTHING_SEEN];
  const first = flags.launches?.first ?? 1;
  const missing = (flags.kernel ?? []).flatMap((wanted) => {
    const most = Math.max(0, ...kernels.flatMap(({ name, launches }) => (name === wanted ? launches : [])));
    if (most >= first) return [];
    return most === 0
      ? `No kernel named ${wanted} was launched.`
      : `${wanted} has no launch ${first}: its last was ${most}.`;
  });
  const unfinished = kernels.flatMap(({ name, label, launches, refused, lastEnded }) => {
    const [next, last] = [lastEnded + 1, Math.min(launches, lastEnded + MOST_SUGGESTED)];
    const isTold = [...captures, ...notCaptured].some(({ kernel, launch }) => kernel === label && launch === next);
    if (ending.status === 0 || lastEnded + refused >= launches || isTold) return [];
    return `${label} was not seen to end from launch ${next} on. To capture that, give --kernel ${name} --launches ${next}${last > next ? `-${last}` : ""}.`;
  });
  return [...missing, ...unfinished];
}

function summaryOf({ kernels, captures, notCaptured }: CaptureResult, folder: string): string[] {
  const rows = kernels.map(({ label, launches, refused, timed, estimated, deviceMs }) => {
    const files = captures.flatMap(({ kernel, file }) => (kernel === label ? file : []));
    const part = timed + estimated < launches - refused ? ` for ${timed + estimated} of them` : "";
    return [
      label,
      `${launches}${refused > 0 ? ` (${refused} refused)` : ""}`,
      timed === 0 ? "-" : `${estimated > 0 ? "about " : ""}${formatDuration(deviceMs)}${part}`,
      files.length > 1 ? `${files[0]} and ${files.length - 1} more` : (files[0] ?? ""),
    ];
  });
  return [
    ...(rows.length > 0 ? tableLines([["Kernel", "Launches", "Device time", "Captured as"], ...rows]) : []),
    ...captures.flatMap(({ file, notes }) => notes.map((note) => `${file}: ${note}`)),
    ...notCaptured.map(
      ({ kernel, launch, count, reason }) =>
        `Not captured: launch ${launch} of ${kernel}${count > 1 ? ` and ${count - 1} more` : ""}, since ${reason}.`,
    ),
    captures.length > 0 ? `To open what was captured: clplay ${quoteWord(folder)}` : "Nothing was captured.",
  ];
}

export async function capture(command: string[], flags: CaptureFlags): Promise<number> {
  const { output, kernel: kernels, launches = { first: 1, last: 1 }, limit: limitBytes = limits.captureBytes } = flags;
  const session = await startCapture(output, { kernels, launches, limitBytes }, join(stateFolder(), "capture"));
  const ending = await runApplication(command, session.env, flags.json === true);

  // A signal now stops the builds, and must not cost the data. A second one ends clplay.
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stop.abort());
  showProgress("Writing the captures");
  const result = await session.finish(stop.signal);
  showProgress("");

  const problems = [...result.problems, ...hintsOn(result, ending, flags)];
  if (flags.json) {
    const captures = result.captures.map((one) => ({ ...one, file: join(output, one.file) }));
    printJson({ ...ending, kernels: result.kernels, captures, notCaptured: result.notCaptured, problems });
  } else {
    // Standard output is the application's alone.
    const died = ending.signal ? [`The application was ended by ${ending.signal}.`] : [];
    process.stderr.write(printable(`\n${[...died, ...problems, ...summaryOf(result, output)].join("\n")}\n`));
  }
  endLike(ending);
  return ending.status;
}
