import { coreQueries } from "./core.ts";
import { khronosQueries } from "./khronos.ts";
import { isExtension, type Need, type Query, type Subject } from "./query.ts";
import { vendorQueries } from "./vendors.ts";

/** Every query, in the order shown within its group. One that was renamed is here under each of its names. */
export const queries: readonly Query[] = [...coreQueries, ...khronosQueries, ...vendorQueries];

/** What a platform or a device supports. */
export interface Support {
  /** As the driver gives it, such as `OpenCL 3.0 CUDA`. */
  version: string;
  extensions: string[];
}

function rank(version: string): number {
  const [, major = 1, minor = 0] = /(\d+)\.(\d+)/.exec(version) ?? [];
  return Number(major) * 1024 + Number(minor);
}

export const meets = ({ version, extensions }: Support, need: Need) =>
  isExtension(need) ? extensions.includes(need) : rank(version) >= rank(need);

/**
 * The queries to ask, each with the extension that provides it. No other is asked: vendors have used one number for
 * different things, so the answer could be of another type.
 */
export const queriesFor = (subject: Subject, support: Support): { query: Query; extension: string }[] =>
  queries.flatMap((query) => {
    const need = query.subject === subject && query.needs.find((candidate) => meets(support, candidate));
    return need ? [{ query, extension: isExtension(need) ? need : "" }] : [];
  });

/** The queries with this number: one, or one for each of its names. */
export const queriesNumbered = (subject: Subject, enumvalue: number) =>
  queries.filter((query) => query.subject === subject && query.enumvalue === enumvalue);

/** The queries that tell which others there are. */
export const supportQueries = {
  platform: {
    version: "CL_PLATFORM_VERSION",
    extensions: "CL_PLATFORM_EXTENSIONS",
    versionedExtensions: "CL_PLATFORM_EXTENSIONS_WITH_VERSION",
  },
  device: {
    version: "CL_DEVICE_VERSION",
    extensions: "CL_DEVICE_EXTENSIONS",
    versionedExtensions: "CL_DEVICE_EXTENSIONS_WITH_VERSION",
  },
} as const;

export function queryNamed(name: string): Query {
  const query = queries.find((candidate) => candidate.name === name);
  if (!query) throw new Error(`${name} is not in the table of queries.`);
  return query;
}
