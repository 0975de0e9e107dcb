import { badInput, type Device, type ProgramParams } from "@clplay/protocol";
import { create } from "zustand";
import { selectedDevice, useDevices } from "../devices/store.ts";
import { useDisk } from "../disk/sync.ts";
import { currentWork, useWork } from "../work/store.ts";

/** Counts the changes to anything that a build depends on. An answer is shown as current only for the present count. */
export const useRevision = create(() => 0);

function inputs(): unknown[] {
  const { id, document } = currentWork();
  const { files, main, options, defines, platformOptions } = document;
  return [id, files, main, options, defines, platformOptions, selectedDevice()?.id, useDisk.getState().headerChanges];
}

export function startCountingRevisions(): void {
  let last = inputs();
  const update = () => {
    const before = last;
    last = inputs();
    if (last.some((input, at) => input !== before[at])) useRevision.setState((revision) => revision + 1, true);
  };
  for (const store of [useWork, useDevices, useDisk]) store.subscribe(update);
}

export function runParams(device = selectedDevice()): ProgramParams & { adapt: true } {
  const { document, disk } = currentWork();
  if (!device) throw badInput("There is no device to use.");
  return { device: device.id, document, workspace: disk?.id, adapt: true };
}

/** Leaves out data and launches, which can be large and which no compiler reads. */
export function buildParams(device?: Device): ProgramParams {
  const { adapt: _, document, ...params } = runParams(device);
  const { version, main, options, defines, platformOptions } = document;
  const files = Object.fromEntries(
    Object.entries(document.files).filter(([name, file]) => typeof file === "string" || name === main),
  );
  return { ...params, document: { version, main, files, options, defines, platformOptions } };
}
