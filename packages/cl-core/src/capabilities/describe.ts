import type { Report, ReportEntry } from "@clplay/protocol";
import { showEntry, showValue } from "./entry-text.ts";
import { imageSections } from "./image-sections.ts";
import { type Row, type Section, UNVERSIONED } from "./section.ts";
import { queries, queriesNumbered, supportQueries } from "./table/index.ts";
import { groups, isExtension, type Subject } from "./table/query.ts";
import { version } from "./table/show.ts";

const UNKNOWN_GROUP = "Other properties";

/** Entries are known by number, because tools and versions of OpenCL name one query differently. */
function propertyRow(subject: Subject, entry: ReportEntry): { group: string; place: number; row: Row } {
  const numbered = queriesNumbered(subject, entry.enumvalue);
  const [first] = numbered;
  if (!first) {
    const { name, enumvalue, extension } = entry;
    const row = { key: `${subject} ${enumvalue} ${name}`, name, label: name, ...showEntry(entry, undefined) };
    return { group: UNKNOWN_GROUP, place: 0, row: { ...row, ...(extension && { needs: extension }) } };
  }
  const { name, label, group, type, needs } = numbered.find((query) => query.name === entry.name) ?? first;
  const need = entry.extension || needs.map((each) => (isExtension(each) ? each : `OpenCL ${each}`))[0];
  const aliases = numbered.map((query) => query.name).filter((other) => other !== name);
  const row = {
    key: first.name,
    name,
    label,
    ...showEntry(entry, type),
    ...(need !== "OpenCL 1.0" && { needs: need }),
    ...(aliases.length > 0 && { aliases }),
  };
  return { group, place: queries.indexOf(first), row };
}

function withoutRepeats(rows: Row[]): Row[] {
  const seen = new Set<string>();
  return rows.filter(({ key }) => !seen.has(key) && seen.add(key));
}

function propertySections(report: Report): Section[] {
  // The lists of extensions have sections of their own.
  const lists: string[] = Object.values(supportQueries).flatMap((names) => [
    names.extensions,
    names.versionedExtensions,
  ]);
  const placed = (["platform", "device"] as const)
    .flatMap((subject) => report[subject].info.map((entry) => propertyRow(subject, entry)))
    .sort((a, b) => a.place - b.place);
  return [...groups, UNKNOWN_GROUP].map((title) => ({
    title,
    rows: withoutRepeats(placed.filter(({ group }) => group === title).map(({ row }) => row)).filter(
      ({ name, failed }) => failed || !lists.includes(name),
    ),
  }));
}

const extensionRows = (report: Report, subject: Subject): Row[] =>
  report[subject].extensions
    .toSorted((a, b) => a.name.localeCompare(b.name, "en"))
    .map((extension) => ({
      key: `${subject} ${extension.name}`,
      name: extension.name,
      label: extension.name,
      text: extension.version === 0 ? UNVERSIONED : showValue(extension.version, version),
      aliases: [supportQueries[subject].extensions],
    }));

/** A report as people read it: properties by group, then extensions, then image formats. No section is empty. */
export const describeReport = (report: Report): Section[] =>
  [
    ...propertySections(report),
    { title: "Platform extensions", rows: extensionRows(report, "platform") },
    { title: "Device extensions", rows: extensionRows(report, "device") },
    ...imageSections(report),
  ]
    .map(({ title, rows }) => ({ title, rows: withoutRepeats(rows) }))
    .filter(({ rows }) => rows.length > 0);

/** Such as `NVIDIA H200 (NVIDIA CUDA)`. */
export function reportTitle({ platform, device }: Report): string {
  const text = (info: ReportEntry[], name: string) =>
    `${info.find((entry) => entry.name === name)?.value ?? ""}`.trim();
  const deviceName = text(device.info, "CL_DEVICE_NAME") || "Unnamed device";
  const platformName = text(platform.info, "CL_PLATFORM_NAME");
  return platformName ? `${deviceName} (${platformName})` : deviceName;
}
