import {
  describeAccess,
  describeLanes,
  describeTraffic,
  formatCount,
  formatShort,
  worstOf,
} from "@clplay/experiment/profile";
import { formatBytes, type LaneModel, type LineProfile, type ProfiledLaunch } from "@clplay/protocol";
import type { LineNote } from "../overlay.ts";

function hoverOf(own: LineProfile, launch: ProfiledLaunch, model: LaneModel): string[] {
  const { executions, flops, doubleFlops, functions, bytesBySpace, accesses, activeLanes } = own;
  const modelled = [
    ...accesses.map((access) => describeAccess(access, model)),
    ...describeLanes({ activeLanes }, model),
  ];
  return [
    `In ${launch.kernel}, it ran ${launch.isExact ? "" : "about "}${formatCount(executions)} times.`,
    ...(flops > 0
      ? [`${formatCount(flops)} flops${doubleFlops > 0 ? `, ${formatCount(doubleFlops)} in double` : ""}`]
      : []),
    ...(functions > 0 ? [`${formatCount(functions)} other math functions`] : []),
    ...Object.entries(bytesBySpace).map(
      ([space, { read, written }]) => `${space}: ${formatBytes(read)} read, ${formatBytes(written)} written`,
    ),
    ...modelled.map((text) => `By the model: ${text}`),
  ];
}

function notesOfLaunch(launch: ProfiledLaunch, model: LaneModel): LineNote[] {
  const most = launch.lines.reduce((count, { executions }) => Math.max(count, executions), 1);
  return launch.lines.map((own) => {
    const { file, line, executions, flops, bytesBySpace } = own;
    const advice = launch.advice.filter((one) => one.file === file && one.line === line);
    // An editor is narrow, so a line has only the model's figures that are not at their best, and those first.
    const { sectorsPerRequest = 0, leastSectors = 0, bankWays = 0, activeLanes = model.lanes } = worstOf(own);
    const faults = describeLanes(
      {
        ...(sectorsPerRequest > 1.05 * leastSectors && { sectorsPerRequest, leastSectors }),
        ...(bankWays > 1.05 && { bankWays }),
        ...(activeLanes < 0.98 * model.lanes && { activeLanes }),
      },
      model,
    );
    if (advice.some(({ kind }) => kind === "double")) faults.unshift("in double");
    const counts = [
      `${launch.isExact ? "" : "≈"}${formatShort(executions)}×`,
      ...(flops > 0 ? [`${formatShort(flops)} flops`] : []),
      ...describeTraffic(bytesBySpace),
    ];
    return {
      file,
      line,
      labels: [
        ...(faults.length > 0
          ? [{ text: faults.join(", "), ...(advice.length > 0 && { tone: "warn" as const }) }]
          : []),
        { text: counts.join(" · ") },
      ],
      heat: executions / most,
      hover: [
        ...hoverOf(own, launch, model),
        ...advice.flatMap(({ message, cure }) => [message.replaceAll("`", ""), cure]),
      ].join("\n"),
    };
  });
}

/** A line that several launches run has the figures of the chosen one. */
export function notesOf(launches: ProfiledLaunch[], chosen: number, model: LaneModel): LineNote[] {
  const ordered = [...launches.toSpliced(chosen, 1), ...launches.slice(chosen, chosen + 1)];
  const notes = ordered.flatMap((launch) => notesOfLaunch(launch, model));
  return [...new Map(notes.map((note) => [`${note.line} ${note.file}`, note])).values()];
}
