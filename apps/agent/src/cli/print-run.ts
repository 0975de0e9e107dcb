import {
  describeTiming,
  formatDuration,
  formatMean,
  formatRate,
  formatScalar,
  slotAt,
  uniformScalar,
} from "@clplay/experiment/data";
import { describeEvidence, describeUnchanged, VERDICT_LABELS } from "@clplay/experiment/verdict";
import { type BufferResult, formatBytes, type LaunchResult, type RunResult, type Value } from "@clplay/protocol";
import { print, styled } from "./terminal.ts";

const SHOWN_VALUES = 16;

export function printLaunch({
  kernel,
  global,
  local,
  gigabytesPerSecond,
  gigaflopsPerSecond,
  bytes,
  ...timing
}: LaunchResult) {
  const sizes = `global ${global.join("×")}${local ? `, local ${local.join("×")}` : ""}`;
  print(
    styled("bold", kernel),
    ` (${sizes}): ${describeTiming(timing)}`,
    gigaflopsPerSecond ? `; ${formatRate(gigaflopsPerSecond)} GFLOP/s` : "",
    gigabytesPerSecond && bytes
      ? `; ${Number(gigabytesPerSecond.toPrecision(3))} GB/s, counting the ${formatBytes(bytes)} that it touched once`
      : "",
  );
}

function printBuffer(name: string, buffer: BufferResult) {
  const { layout, count, values, stats, check } = buffer;
  const shown = (value: Value, at: number) => formatScalar(value, slotAt(layout, at).scalar);
  const ofAll = (value: Value) => formatScalar(value, uniformScalar(layout) ?? "double");
  const verdict =
    check &&
    !check.inconclusive &&
    styled(check.ok ? "green" : "red", `, ${check.ok ? "matches" : "differs from"} ${check.against}`);
  print(
    styled("bold", name),
    ` ${layout.type}[${count}]: min ${ofAll(stats.min)}, max ${ofAll(stats.max)}, mean ${formatMean(stats.mean)}${stats.nans ? `, ${stats.nans} NaN` : ""}`,
    ...(verdict ? [verdict, describeUnchanged(buffer, check)] : []),
  );
  print(`  ${values.slice(0, SHOWN_VALUES).map(shown).join(" ")}${values.length > SHOWN_VALUES ? " …" : ""}`);
}

export function printRun({ launches, total, transfers, buffers, setup }: RunResult): void {
  for (const [at, launch] of launches.entries()) {
    printLaunch(launch);
    const scalars = setup?.launches[at]?.args?.flatMap(({ name, value, expr }) =>
      (value ?? expr) === undefined ? [] : [`${name} = ${expr ?? JSON.stringify(value)}`],
    );
    if (scalars?.length) print(styled("dim", `  ${scalars.join(", ")}`));
  }
  if (total) print(styled("bold", "total"), `: ${describeTiming(total)}`);
  if (transfers)
    print(
      styled(
        "dim",
        `transfers: ${formatDuration(transfers.uploadMs)} to the device, ${formatDuration(transfers.downloadMs)} back`,
      ),
    );
  for (const [name, buffer] of Object.entries(buffers)) printBuffer(name, buffer);
}

const VERDICT_STYLES = { passed: "green", unchecked: "bold", failed: "red" } as const;

export function printVerdict(result: RunResult, subject: string): void {
  // A buffer's own line says what it matches.
  const checks = result.checks.map((check) => (check.buffer === undefined ? check : { ...check, reason: undefined }));
  for (const sentence of describeEvidence({ ...result, checks })) print(styled("dim", sentence));
  print(styled(VERDICT_STYLES[result.verdict], VERDICT_LABELS[result.verdict].toUpperCase()), ` ${subject}`);
}
