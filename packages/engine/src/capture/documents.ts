import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatRecord, recordName } from "@clplay/cl-core/binaries";
import { fileError } from "@clplay/jobs/disk";
import { badInput, type ClDocument, checkDocument, documentSchema, withFormat } from "@clplay/protocol";
import { safeName } from "@clplay/protocol/paths";
import { describeStatus } from "@clplay/protocol/status";
import { sha256 } from "../build/prepared-program.ts";
import type { DataStore } from "./data-store.ts";
import type { SeenProgram } from "./programs.ts";
import { formsOf, type Rebuilt } from "./rebuild.ts";
import { setupOfShot } from "./setup.ts";
import type { Shot } from "./shot.ts";

export const whyUnread = ({ refusal, problem }: Shot) =>
  refusal ? `the driver refused it with ${refusal}` : (problem ?? "it had not started when the application ended");

/** Why a replay has nothing to be held against, if so. */
function whyUnchecked({ refusal, problem, after, regions }: Shot, changesAny: boolean): string[] {
  const unread = regions.every(({ mayChange }) => mayChange) ? "" : " (CL_MEM_READ_ONLY ones are not read again)";
  const reason = refusal
    ? `The driver refused this launch with ${refusal}`
    : !after
      ? problem
        ? `Its results are missing, since ${problem}`
        : "This launch failed, or the application ended during it"
      : !changesAny && `This launch changed none of its buffers${unread}`;
  return reason ? [`${reason}, so a replay has nothing to compare.`] : [];
}

export function documentOfShot(shot: Shot, program: Rebuilt, store: DataStore, totals: ClDocument["capture"]) {
  const { fields, binary } = program;
  const { files, buffers, launch, notes, changesAny, layouts } = setupOfShot(
    shot,
    program.signatureOf(shot.kernel.name),
    store,
  );
  const record = binary && {
    platform: shot.device.platform ?? "",
    device: shot.device.name ?? "",
    driverVersion: shot.driverVersion,
    options: fields.options ?? "",
    source: "",
    sourceSha256: "",
    binarySha256: sha256(binary),
    layouts,
  };
  const all = [...whyUnchecked(shot, changesAny), ...program.notes, ...notes];
  return {
    version: 2,
    capture: { launch: shot.number, ...totals, ...(all.length > 0 && { notes: all }) },
    device: shot.device,
    launches: [launch],
    buffers,
    ...fields,
    files: { ...fields.files, ...(record && { [recordName(fields.main)]: formatRecord(record) }), ...files },
  } satisfies ClDocument;
}

export function documentOfFailure(program: SeenProgram, store: DataStore): ClDocument {
  const { outcome, device, units } = program;
  const [make] = formsOf(program, "program", store);
  // Sources that did not link are worth seeing even where they cannot be one text.
  const { fields, notes } = make?.() ?? { fields: units && sideBySide(units), notes: [] };
  if (!fields) throw badInput("it has neither a source nor a binary");
  const note = outcome
    ? `The application's ${program.isLinked ? "link" : "build"} failed with ${describeStatus(outcome.status)}.`
    : "The application ended during this build.";
  return { version: 2, capture: { notes: [note, ...notes], log: outcome?.log }, device, ...fields };
}

const sideBySide = (units: NonNullable<SeenProgram["units"]>) => ({
  main: "linked-1.cl",
  files: Object.fromEntries(units.map(({ text }, at) => [`linked-${at + 1}.cl`, text])),
});

/** Returns its name. An earlier capture may have been edited since, so none is replaced. */
export function writeDocument(folder: string, stem: string, number: number, document: ClDocument): string {
  const text = `${JSON.stringify(withFormat(document), null, 2)}\n`;
  checkDocument(document, "its document", documentSchema);
  for (let copy = 1; ; copy++) {
    const name = `${safeName(stem)}-${number}${copy > 1 ? `-${copy}` : ""}.clplay.json`;
    try {
      writeFileSync(join(folder, name), text, { flag: "wx", mode: 0o600 });
      return name;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw fileError(error, "write", join(folder, name));
    }
  }
}
