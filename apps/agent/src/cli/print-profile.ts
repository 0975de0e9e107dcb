import {
  describeCounts,
  describeLanes,
  describeLarger,
  describeMethod,
  describePeaks,
  describeTraffic,
  formatCount,
  worstOf,
} from "@clplay/experiment/profile";
import {
  type ClDocument,
  type Device,
  type LaneModel,
  type Larger,
  type LineProfile,
  type ProfileResult,
  placeOf,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { printLaunch } from "./print-run.ts";
import { print, printTable, styled } from "./terminal.ts";

const SOURCE_WIDTH = 44;

function printLines(lines: LineProfile[], name: string, source: unknown, model: LaneModel, mark: string): void {
  const texts = typeof source === "string" ? source.split("\n") : [];
  const rows = lines.map((own) => {
    const text = texts[own.line - 1]?.trim().replace(/\s+/g, " ") ?? "";
    const { executions, flops, functions } = own;
    return [
      String(own.line),
      text.length > SOURCE_WIDTH ? `${text.slice(0, SOURCE_WIDTH - 1)}…` : text,
      mark + formatCount(executions),
      [flops > 0 && formatCount(flops), functions > 0 && `${formatCount(functions)} functions`]
        .filter(Boolean)
        .join(", "),
      describeTraffic(own.bytesBySpace).join(", "),
      describeLanes(worstOf(own), model).join(", "),
    ];
  });
  printTable([["line", name, "runs", "flops", "bytes", "model"], ...rows]);
}

const flagsFor = ({ defines = {}, global }: Larger) =>
  [
    ...Object.entries(defines).map(([name, value]) => `-D ${name}=${value}`),
    ...(global ? [`--global ${global}`] : []),
  ].join(" ");

export function printProfile(
  { launches, model, peaks, larger }: ProfileResult,
  device: Device,
  files: ClDocument["files"],
  userName: (file: string) => string,
): void {
  if (!model) return;
  for (const launch of launches) {
    const { lines, doubt, bound, advice } = launch;
    printLaunch(launch);
    print(`${describeCounts(launch)}.`, doubt ? styled("yellow", ` ${doubt}`) : "");
    for (const file of new Set(lines.map((line) => line.file))) {
      const own = lines.filter((line) => line.file === file);
      printLines(own, file, entryOf(files, file), model, doubt ? "≈" : "");
    }
    if (bound) print(styled("bold", bound.message));
    for (const { file, line, message, cure } of advice) {
      print(styled("bold", `${file ? placeOf({ file: userName(file), line }) : launch.kernel}: `), message);
      print(styled("dim", `  cure: ${cure}`));
    }
    print("");
  }
  if (larger) print(`For a run that is large enough to judge, try ${describeLarger(larger)}: ${flagsFor(larger)}`);
  print(styled("dim", describeMethod(launches, model, device.type)));
  if (peaks) print(styled("dim", describePeaks(peaks) + (peaks.wasBusy ? " Use --remeasure." : "")));
}
