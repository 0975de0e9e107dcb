import { type BinaryRecord, type Diagnostic, describeHint, matchesHint } from "@clplay/protocol";
import type { DeviceCatalog } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import { type PreparedProgram, sha256 } from "./prepared-program.ts";

const warnings = (...messages: (string | false)[]): Diagnostic[] =>
  messages.flatMap((message) => (message ? [{ severity: "warning", message }] : []));

/** What a binary's record says of the program that it was built from. */
export const originOf = ({ file, job, sources, wrappedDefines }: PreparedProgram) => ({
  options: [job.options, wrappedDefines?.options].filter(Boolean).join(" "),
  source: file,
  sourceSha256: sha256(
    job.code.kind === "source"
      ? [...(sources.prelude ?? []), sources.main].map((name) => sources.files[name]).join("")
      : job.code.bytes,
  ),
});

/** Where a binary that stands in for a source is not that source's. */
export function doubtsOfBinary(record: BinaryRecord | undefined, source?: PreparedProgram): Diagnostic[] {
  if (!record || source?.job.code.kind !== "source") return [];
  const { options, sourceSha256 } = originOf(source);
  const other = record.source === source.file ? "another version of" : `${record.source}, not from`;
  return warnings(
    record.sourceSha256 !== sourceSha256 && `The binary was built from ${other} ${source.file}.`,
    record.options !== options && `The binary was built with the options "${record.options}", not with "${options}".`,
  );
}

/** Where what the driver has built may not be what was asked for. */
export function doubtsOfBuild({ device, job, record }: PreparedProgram): Diagnostic[] {
  const standard = [...job.options.matchAll(/(?:^| )-cl-std=(CL\d\S*)/g)].at(-1)?.[1];
  const [made, here] = [
    `${record?.device} with driver ${record?.driverVersion}`,
    `${device.name} with driver ${device.driverVersion}`,
  ];
  return warnings(
    job.code.kind === "source" &&
      standard !== undefined &&
      !device.languageVersions.includes(standard) &&
      `${device.name} does not list -cl-std=${standard}, so parts of that version may not work. It lists ${device.languageVersions.join(", ")}.`,
    job.code.kind === "binary" &&
      record !== undefined &&
      made !== here &&
      `The binary was built for ${made}, and this is ${here}.`,
  );
}

/** Nothing is said while a driver that may have the device has yet to answer. */
export function missingDevice(
  { document }: Project,
  { device }: PreparedProgram,
  catalog: DeviceCatalog,
): Diagnostic[] {
  const hint = document.device;
  if (!hint || catalog.silent.length > 0 || catalog.known.devices.some((known) => matchesHint(known, hint))) return [];
  return warnings(`The document's device, ${describeHint(hint)}, is not on this machine. This is ${device.name}.`);
}
