import type { TestOutcome } from "@clplay/engine/suite/suite";
import { formatDuration } from "@clplay/experiment/data";
import { printDiagnostics } from "../print-diagnostics.ts";
import { print, styled } from "../terminal.ts";
import { type Named, nameOf } from "./gather.ts";

export type TestResult = Named & TestOutcome;

export const countFailed = (results: TestResult[]) => results.filter(({ verdict }) => verdict === "failed").length;

export const forJson = ({ file, testCase, device, verdict, checks = [], diagnostics = [], ...more }: TestResult) => ({
  file,
  case: testCase?.name,
  device: device?.id ?? null,
  verdict,
  ok: verdict === "passed",
  checks,
  diagnostics,
  ...more,
});

/** Prints a line for each result. A warning that every case of a document has is shown once. */
export function createPrinter(namesDevices: boolean): (result: TestResult) => void {
  const shown = new Set<string>();
  return (result) => {
    const { verdict, reason, device, time, baseline, recorded, output, diagnostics = [] } = result;
    const label = recorded
      ? styled("cyan", "RECORDED")
      : styled(verdict === "passed" ? "green" : "red", verdict.toUpperCase());
    const timed =
      time &&
      `${formatDuration(time.medianMs)}, ${baseline ? `baseline ${formatDuration(baseline.medianMs)}` : "now its baseline"}`;
    const note = recorded?.join(", ") ?? timed ?? (verdict === "passed" ? reason : undefined);
    print(
      label,
      ` ${nameOf(result)}`,
      namesDevices && device ? ` on ${device.name}` : "",
      note ? styled("dim", ` (${note})`) : "",
    );
    if (verdict === "failed") {
      if (reason && !diagnostics.some(({ message }) => message === reason)) print(`  ${reason}`);
      if (output) print(output.trimEnd());
    }
    const told = diagnostics.filter((diagnostic) => {
      const key = JSON.stringify([result.file, diagnostic]);
      return verdict === "failed" || (diagnostic.severity === "warning" && !shown.has(key) && shown.add(key));
    });
    printDiagnostics(told, result.file);
  };
}

export function printSummary(results: TestResult[], seconds: number): void {
  const [failed, recorded] = [countFailed(results), results.filter((result) => result.recorded).length];
  const counts = [
    `${results.length - failed - recorded} passed`,
    `${failed} failed`,
    ...(recorded ? [`${recorded} recorded`] : []),
  ];
  const devices = [...new Set(results.flatMap(({ device }) => device?.name ?? []))].join(", ");
  print(
    styled(failed ? "red" : "green", counts.join(", ")),
    `${devices && ` on ${devices}`}, in ${formatDuration(1000 * seconds)}`,
  );
}
