import { machine, release, type } from "node:os";
import type { Report } from "@clplay/protocol";
import { meets, queriesFor, queryNamed, type Support, supportQueries } from "../../capabilities/table/index.ts";
import type { Query, Subject } from "../../capabilities/table/query.ts";
import type { DeviceAddress } from "../../driver.ts";
import type { Handle } from "../api.ts";
import { findDevice, openDevice } from "../devices.ts";
import { query, unlessRefused } from "../info.ts";
import { type Decoded, decode } from "./decode.ts";
import { readImageFormats } from "./image-formats.ts";
import { refusal } from "./refusal.ts";

/** The version of OpenCLCapsViewer's layout. */
const REPORT_VERSION = "1.1";
/** Its numbers for systems. Any other has -1. */
const SYSTEM_TYPES: Record<string, number> = { win32: 0, linux: 1, android: 2 };

function ask(handle: Handle, { subject, enumvalue, type }: Query): Decoded {
  try {
    return decode(query(subject === "platform" ? "clGetPlatformInfo" : "clGetDeviceInfo", handle, enumvalue), type);
  } catch (error) {
    return { value: null, error: refusal(error) };
  }
}

function readSubject(subject: Subject, handle: Handle): Report["platform"] & { support: Support } {
  const names = supportQueries[subject];
  const text = (name: string) => `${ask(handle, queryNamed(name)).value ?? ""}`;
  const plain = { version: text(names.version), extensions: text(names.extensions).match(/\S+/g) ?? [] };
  const versioned = meets(plain, "3.0") ? ask(handle, queryNamed(names.versionedExtensions)).details : undefined;
  // A driver keeps two lists, and either can lack an extension.
  const versions = new Map<string, number>([
    ...plain.extensions.map((name) => [name, 0] as const),
    ...(versioned ?? []).map(({ name, value }) => [name, Number(value)] as const),
  ]);
  const support = { version: plain.version, extensions: [...versions.keys()] };
  return {
    support,
    extensions: [...versions].map(([name, version]) => ({ name, version })),
    info: queriesFor(subject, support).map(({ query, extension }) => ({
      name: query.name,
      extension,
      enumvalue: query.enumvalue,
      ...ask(handle, query),
    })),
  };
}

/** Asks a device and its platform all that they support. Image formats need the context. */
export function readReport({
  platform,
  handle,
  context,
}: {
  platform: Handle;
  handle: Handle;
  context?: Handle;
}): Report {
  const { extensions, info } = readSubject("platform", platform);
  const { support, ...device } = readSubject("device", handle);
  const answerTo = (asked: string) => device.info.find(({ name }) => name === asked)?.value ?? "";
  const hasImages = answerTo("CL_DEVICE_IMAGE_SUPPORT");
  const name = String(answerTo("CL_DEVICE_NAME"));
  const [, major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(support.version) ?? [];
  return {
    platform: { extensions, info },
    device: {
      identifier: {
        devicename: name,
        gpuname: name,
        deviceversion: support.version,
        driverversion: String(answerTo("CL_DRIVER_VERSION")),
      },
      opencl: { versionmajor: Number(major), versionminor: Number(minor) },
      ...device,
      ...(context && hasImages ? readImageFormats(context, support) : { imageformats: [] }),
    },
    environment: {
      name: type(),
      version: release(),
      architecture: machine(),
      type: SYSTEM_TYPES[process.platform] ?? -1,
      reportversion: REPORT_VERSION,
    },
  };
}

/** A device that makes no context tells all but its image formats. */
export function reportAt(address: DeviceAddress, appversion: string): Report {
  const report = readReport(unlessRefused(() => openDevice(address)) ?? findDevice(address));
  return { ...report, environment: { ...report.environment, appversion } };
}
