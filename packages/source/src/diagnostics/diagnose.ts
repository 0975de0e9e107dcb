import type { Device, Diagnostic } from "@clplay/protocol";
import { describeStatus } from "@clplay/protocol/status";
import { describeGroup } from "./describe-group.ts";
import { addHints } from "./hints/add-hints.ts";
import { MAX_DIAGNOSTICS } from "./limits.ts";
import { type Group, readLog } from "./log/read-log.ts";
import { Locator } from "./places/locator.ts";
import type { Sources } from "./places/sources.ts";
import { findUses } from "./places/symbol-uses.ts";

type Build = { log: string; status: number; call: string; options: string };

const QUOTED_LINES = 3;

const isError = ({ entry }: Group) => entry.severity === "error";

/** NVIDIA and Oclgrind print physical lines. Oclgrind shares its name for the source with rusticl, which has no echo. */
function followsLineDirectives(groups: Group[], device?: Device): boolean {
  if (device) return !/NVIDIA|Oclgrind/i.test(device.platform);
  return !groups.some(({ entry: { place, includes, echo } }) => {
    const name = (includes?.[0] ?? place)?.name;
    return name === "<kernel>" || (name === "input.cl" && echo !== undefined);
  });
}

/** The status decides: a failed build can have an empty log, and one that succeeded can speak of errors. */
function agreeWithStatus(groups: Group[], unread: string[], { status, call }: Build): Group[] {
  if (status === 0) {
    return groups.map((group) =>
      isError(group) ? { ...group, entry: { ...group.entry, severity: "warning" } } : group,
    );
  }
  if (groups.some(isError)) return groups;
  const said = unread.slice(0, QUOTED_LINES).join(" ");
  const message = `${call} failed with ${describeStatus(status)}${said ? `: ${said}` : ", and the log gives no cause"}`;
  return [{ entry: { severity: "error", message }, notes: [] }, ...groups];
}

/** PoCL preprocesses a source twice, and logs the preprocessor's warnings both times. */
function withoutRepeats(groups: Group[], device?: Device): Group[] {
  if (device?.platform !== "Portable Computing Language") return groups;
  const seen = new Set<string>();
  return groups.filter((group) => {
    const key = JSON.stringify(group);
    return isError(group) || (!seen.has(key) && seen.add(key));
  });
}

/** Keeps the log's order. When there is no room for all, errors get it before warnings. */
function describeWithinLimit(groups: Group[], locator: Locator): Diagnostic[] {
  const uses = findUses(new Set(groups.flatMap(({ entry }) => entry.symbol ?? [])), locator.texts);
  const described = new Map<Group, Diagnostic[]>();
  let room = MAX_DIAGNOSTICS - 1;
  for (const group of [...groups.filter(isError), ...groups.filter((other) => !isError(other))]) {
    const diagnostics = describeGroup(group, locator, uses.get(group.entry.symbol ?? ""));
    room -= diagnostics.length;
    if (room < 0) break;
    described.set(group, diagnostics);
  }
  const kept = groups.flatMap((group) => described.get(group) ?? []);
  const left = groups.length - described.size;
  return left > 0
    ? [...kept, { severity: "note", message: `the build log has ${left} more errors or warnings` }]
    : kept;
}

/** Reads any driver's build log. A failed build has at least one error, and a successful one has none. */
export function diagnose(build: Build, sources: Sources, device?: Device): Diagnostic[] {
  const { groups, unread } = readLog(build.log);
  const locator = new Locator(sources, followsLineDirectives(groups, device));
  const diagnostics = describeWithinLimit(agreeWithStatus(withoutRepeats(groups, device), unread, build), locator);
  return addHints(diagnostics, sources, build.options, device);
}
