import { describeLack, describeReport, filterSections, reportTitle, searchFor } from "@clplay/cl-core/capabilities";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { reportOf } from "@clplay/engine/drivers/report";
import type { Report } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import type { DeviceFlags } from "../flags.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printJson, styled } from "../terminal.ts";

function printReport(report: Report, filter: string) {
  const sections = filterSections(describeReport(report), filter);
  print(styled("bold", reportTitle(report)));
  const lack = describeLack(report, filter);
  if (lack) print(lack);
  else if (sections.length === 0) print(`No property has "${filter}".`);
  for (const { title, rows } of sections) {
    const width = Math.max(...rows.map(({ name }) => name.length));
    print("\n", styled("cyan", title));
    for (const { name, text, details = [], failed } of rows) {
      print(`  ${name.padEnd(width)}  `, failed ? styled("yellow", text) : text);
      for (const detail of details) print(`      ${detail}`);
    }
  }
}

/** Keeps the layout, and of its entries those whose names have all the words. */
function filtered(report: Report, words: string[]): Report {
  const hasWords = searchFor(words.join(" "));
  const fits = ({ name }: { name: string }) => hasWords(name);
  const part = <Part extends Report["platform"]>(all: Part) => ({
    ...all,
    info: all.info.filter(fits),
    extensions: all.extensions.filter(fits),
  });
  return words.length === 0
    ? report
    : { ...report, platform: part(report.platform), device: { ...part(report.device), imageformats: [] } };
}

export async function info(catalog: DeviceCatalog, filter: string[], flags: DeviceFlags): Promise<number> {
  const targets = await selectDevices(catalog, flags.device);
  if (flags.json && targets.length > 1) throw badInput("A JSON report is of one device. Choose it with -d.");
  for (const [at, report] of (await Promise.all(targets.map((target) => reportOf(target)))).entries()) {
    if (at > 0) print("");
    if (flags.json) printJson(filtered(report, filter));
    else printReport(report, filter.join(" "));
  }
  return EXIT.done;
}
