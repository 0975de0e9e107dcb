import type { BinaryRecord, Device } from "@clplay/protocol";
import { safeName, stemOf } from "@clplay/protocol/paths";
import { formatOf } from "./format.ts";

type DeviceName = Pick<Device, "name" | "platform">;

/** `SOURCE_DEVICE.EXT`, which is also what the choice among several binaries looks for. */
export const binaryName = (source: string, device: DeviceName, bytes: Uint8Array) =>
  `${safeName(stemOf(source))}_${safeName(device.name)}.${formatOf(bytes).extension}`;

export const recordName = (binary: string) => `${binary}.json`;

export const formatRecord = (record: BinaryRecord) => `${JSON.stringify(record, null, 2)}\n`;

const isRecordedFor = (record: BinaryRecord, device: DeviceName) =>
  record.device === device.name && record.platform === device.platform;

export interface Candidate {
  name: string;
  record?: BinaryRecord;
}

const squash = (text: string) =>
  safeName(text)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/**
 * The binaries that fit a device best: those recorded for it, else `PREFIX_DEVICE.*`, else `PREFIX.*`. With no prefix,
 * a name that has no record counts as the last kind. FPGA boards call themselves `BOARD : description`.
 */
export function bestBinaries(candidates: Candidate[], device: DeviceName, prefix?: string): Candidate[] {
  const deviceNames = [device.name, device.name.split(" : ")[0] ?? ""].map(squash);
  const unrecorded = candidates.filter(({ record }) => !record);
  const isNamedForDevice = ({ name }: Candidate) => {
    const parts = stemOf(name).split("_");
    const tails =
      prefix === undefined ? parts.map((_, at) => parts.slice(at).join("")) : [stemOf(name).slice(prefix.length)];
    return tails.some((tail) => deviceNames.includes(squash(tail)));
  };
  const tiers = [
    candidates.filter(({ record }) => record && isRecordedFor(record, device)),
    unrecorded.filter(isNamedForDevice),
    unrecorded.filter(({ name }) =>
      prefix === undefined ? !stemOf(name).includes("_") || candidates.length === 1 : stemOf(name) === prefix,
    ),
  ];
  return tiers.find((tier) => tier.length > 0) ?? [];
}
