import type { Report, ReportEntry } from "@clplay/protocol";
import * as core from "../capabilities/table/core-constants.ts";
import { queries } from "../capabilities/table/index.ts";
import * as khronos from "../capabilities/table/khronos-constants.ts";
import type { Query } from "../capabilities/table/query.ts";
import * as vendors from "../capabilities/table/vendor-constants.ts";

/** A platform's or a device's queries, with what clinfo printed for each. */
type Printed = Map<string, string>;

const constants: Record<string, number> = Object.assign(
  { CL_FALSE: 0, CL_TRUE: 1 },
  ...[core, khronos, vendors].flatMap((sets) => Object.values(sets)),
);

/** These can follow the memory that is free at the moment. */
const FOLLOWS_FREE_MEMORY = [
  "CL_DEVICE_GLOBAL_MEM_SIZE",
  "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
  "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD",
];
/** Undefined unless the LUID is valid. NVIDIA then writes nothing, and clinfo prints what its buffer held. */
const NEEDS_VALID_LUID = /^CL_DEVICE_(LUID|NODE_MASK)(_KHR)?$/;

/** Reads the output of `clinfo --raw`: first every platform, then each platform's name again and its devices. */
export function parseClinfo(output: string): { platform: Printed; device: Printed }[] {
  const platforms: Printed[] = [];
  const devices = new Map<string, { platform: Printed; device: Printed }>();
  let platformIndex = -1;
  for (const [, device, name = "", value = ""] of output.matchAll(
    /^(?:\[.*?\/(\*|\d+)\])? +(CL_(?:PLATFORM|DEVICE|DRIVER)_\w+)(.*)$/gm,
  )) {
    if (device === undefined) {
      if (name === "CL_PLATFORM_NAME") platforms.push(new Map());
      platforms.at(-1)?.set(name, value.trim());
    } else if (device === "*") {
      platformIndex++;
    } else {
      const key = `${platformIndex}:${device}`;
      const found = devices.get(key) ?? { platform: platforms[platformIndex] ?? new Map(), device: new Map() };
      devices.set(key, found);
      found.device.set(name, value.trim());
    }
  }
  return [...devices.values()];
}

/** Undefined if a word is neither a number nor a known constant. */
function integersIn(printed: string): bigint[] | undefined {
  const words = (printed.match(/[^\s|]+/g) ?? []).map((word) => `${constants[word] ?? word}`);
  return words.every((word) => /^(\d+|0x[\da-f]+)$/.test(word)) ? words.map(BigInt) : undefined;
}

function agrees({ value, details = [], error }: ReportEntry, { name, type }: Query, printed: string): boolean {
  const [, step, status] = /^<.*?: (.*) : error (-\d+)>$/.exec(printed) ?? [];
  // clinfo fetches a platform's list even when its size is 0, and NVIDIA refuses that fetch.
  if (status && type.layout === "list" && value === 0) return /^get CL_PLATFORM_\w+$/.test(step ?? "");
  if (status || error) return error?.endsWith(`(${status})`) ?? false;
  const values = details.map((detail) => detail.value);
  switch (type.layout) {
    case "integer": {
      // clinfo names this bit for single precision only. PoCL sets it for double precision too.
      const hidden = /_(DOUBLE|HALF)_FP_CONFIG$/.test(name) ? core.floatConfig.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0;
      return integersIn(printed)?.reduce((bits, bit) => bits | bit, 0n) === (BigInt(`${value}`) & ~BigInt(hidden));
    }
    case "integers":
      return integersIn(printed)?.join() === `${value}`;
    case "list":
      return integersIn(printed)?.filter(Boolean).join() === values.join();
    case "nameVersions":
      return printed === details.map(({ name, value }) => `${name}:${value ? `0x${value.toString(16)}` : 0}`).join(" ");
    case "identifier":
      return printed.replaceAll("-", "").toUpperCase() === `${value}`.replaceAll("-", "");
    case "structure": {
      const address = /^PCI-E, (\w+):(\w+):(\w+)\.(\d+)$/.exec(printed)?.slice(1);
      return address?.map((part) => Number.parseInt(part, 16)).join() === values.join();
    }
    default:
      return printed === value;
  }
}

function compareDevice(report: Report, { platform, device }: { platform: Printed; device: Printed }) {
  const result = { compared: 0, differences: [] as string[] };
  for (const [name, printed] of [...platform, ...device]) {
    const query = queries.find((candidate) => candidate.name === name);
    const entry = query && report[query.subject].info.find(({ enumvalue }) => enumvalue === query.enumvalue);
    const undefinedByLuid = NEEDS_VALID_LUID.test(name) && device.get("CL_DEVICE_LUID_VALID_KHR") === "CL_FALSE";
    if (entry && (FOLLOWS_FREE_MEMORY.includes(name) || undefinedByLuid)) continue;
    result.compared++;
    if (entry && agrees(entry, query, printed)) continue;
    const ours = entry ? (entry.error ?? JSON.stringify(entry.details ?? entry.value)) : "no such entry";
    result.differences.push(`${name}: clinfo prints "${printed}", and the report has ${ours}`);
  }
  return result;
}

/**
 * Checks that the report has every platform and device query that `clinfo --raw` printed for its device, with the
 * same value. A query whose value cannot be expected to agree must be there too, but does not count as compared.
 */
export function compareWithClinfo(
  report: Report,
  clinfoRawOutput: string,
): { compared: number; differences: string[] } {
  const nameOf = (info: ReportEntry[], name: string) => info.find((entry) => entry.name === name)?.value;
  const platformName = nameOf(report.platform.info, "CL_PLATFORM_NAME");
  const deviceName = nameOf(report.device.info, "CL_DEVICE_NAME");
  // Two cards of one model have one name, so the one that agrees best is taken.
  const [best] = parseClinfo(clinfoRawOutput)
    .filter(
      ({ platform, device }) =>
        platform.get("CL_PLATFORM_NAME") === platformName && device.get("CL_DEVICE_NAME") === deviceName,
    )
    .map((printed) => compareDevice(report, printed))
    .sort((a, b) => a.differences.length - b.differences.length);
  return best ?? { compared: 0, differences: [`clinfo does not list ${deviceName} (${platformName})`] };
}
