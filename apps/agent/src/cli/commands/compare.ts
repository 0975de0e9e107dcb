import { compareVariants } from "@clplay/engine/compare/compare";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { conclusionOf, notesOf, tableOf } from "@clplay/experiment/variants";
import { badInput, ClplayError, type Tolerance, type VariantResult } from "@clplay/protocol";
import { type LaunchFlags, toleranceOf } from "../flags.ts";
import { type Input, readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printJson, printTable, showProgress } from "../terminal.ts";
import { variantsFrom } from "../variant-arguments.ts";

interface CompareFlags extends LaunchFlags, Tolerance {
  watch: boolean;
  vary?: string[];
  scratch?: string[];
}

function printComparison(results: VariantResult[], deviceName: string): void {
  const [headings = [], ...rows] = tableOf(results);
  printTable([headings.map((heading) => heading.toUpperCase()), ...rows]);
  for (const result of results) printDiagnostics(notesOf(result), result.name);
  print(`On ${deviceName}: ${conclusionOf(results)}`);
}

export async function compare(catalog: DeviceCatalog, given: string[], flags: CompareFlags): Promise<number> {
  const inputs = new Map<string, Input>();
  const orders = [];
  for (const variant of variantsFrom(given, flags.vary)) {
    const input = inputs.get(variant.file) ?? (await readInput(variant.file, flags));
    inputs.set(variant.file, input);
    orders.push({ ...variant, project: input.project });
  }
  const [target, ...others] = await selectDevices(catalog, flags.device, orders[0]?.project.document.device);
  if (others.length > 0) throw badInput("compare needs one device.");
  const stop = new AbortController();
  // Ctrl+C keeps what has been measured.
  process.once("SIGINT", () => stop.abort(new ClplayError("cancelled", "Cancelled.")));
  const compared = await compareVariants(createEngine(catalog), orders, target, {
    ...launchOptionsOf(flags),
    signal: stop.signal,
    watch: flags.watch,
    tolerance: toleranceOf(flags),
    scratch: flags.scratch,
    on: {
      known: ({ results, total }) =>
        showProgress(results.length < total ? `${results.length} of ${total} checked` : "Timing"),
    },
  });
  showProgress("");
  const results = compared.results.map((result) => ({
    ...result,
    diagnostics: withUserNames(result.diagnostics, inputs.get(result.file)?.userName ?? String),
  }));
  if (flags.json) printJson({ ...compared, results });
  else if (results.length > 0) printComparison(results, target.device.name);
  return !stop.signal.aborted && results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}
