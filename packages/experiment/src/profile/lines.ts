import type { Counts, LineProfile, Traffic } from "@clplay/protocol";
import type { LaunchFacts } from "@clplay/source/watch/profile";
import { type ModelledAccess, type ModelledDecision, meanOf, rounded } from "./lanes.ts";

export type Line = Pick<LineProfile, "file" | "line">;
type Operations = Pick<Counts, "flops" | "doubleFlops" | "functions" | "bytesBySpace">;

/** `scale` is more than 1 where only a part of the launch was counted. */
export function operationsOf(
  { operations, traffic }: Pick<LaunchFacts, "operations" | "traffic">,
  scale: number,
): Operations {
  const own = { flops: 0, doubleFlops: 0, functions: 0 };
  const bytesBySpace: Traffic = {};
  function move(space: keyof Traffic, read = 0, written = 0): void {
    if (read + written === 0) return;
    const before = bytesBySpace[space] ?? { read: 0, written: 0 };
    bytesBySpace[space] = {
      read: before.read + Math.round(scale * read),
      written: before.written + Math.round(scale * written),
    };
  }
  for (const { space, bytes, reads, writes } of traffic) move(space, reads ? bytes : 0, writes ? bytes : 0);
  for (const { count, imageBytesRead = 0, imageBytesWritten = 0, ...operation } of operations) {
    for (const name of ["flops", "doubleFlops", "functions"] as const)
      own[name] += Math.round(scale * count) * (operation[name] ?? 0);
    move("image", count * imageBytesRead, count * imageBytesWritten);
  }
  return { ...own, bytesBySpace };
}

export function totalsOf(facts: LaunchFacts, scale: number): Operations & Pick<Counts, "bytesRead" | "bytesWritten"> {
  const own = operationsOf(facts, scale);
  const { global, image } = own.bytesBySpace;
  return {
    ...own,
    bytesRead: (global?.read ?? 0) + (image?.read ?? 0),
    bytesWritten: (global?.written ?? 0) + (image?.written ?? 0),
  };
}

function meanOver(accesses: ModelledAccess[], name: "sectorsPerRequest" | "leastSectors" | "bankWays") {
  const having = accesses.map(({ profile }) => profile).filter((profile) => profile[name] !== undefined);
  const mean = meanOf(
    having,
    ({ requests }) => requests || 1,
    (profile) => profile[name] ?? 0,
  );
  return mean && rounded(mean);
}

/** The lines that ran, by file and in order. One with several statements ran as often as its busiest. */
export function linesOf(
  facts: LaunchFacts,
  accesses: ModelledAccess[],
  decisions: ModelledDecision[],
  scale: number,
  lineAt: (offset: number) => Line,
): LineProfile[] {
  const blank = () => ({ statements: [], operations: [], traffic: [], accesses: [], decisions: [] });
  type Parts = Pick<LaunchFacts, "statements" | "operations" | "traffic"> & {
    accesses: ModelledAccess[];
    decisions: ModelledDecision[];
  };
  const lines = new Map<string, Line & Parts>();
  function partsAt(offset: number): Parts {
    const { file, line } = lineAt(offset);
    const parts = lines.get(`${line} ${file}`) ?? { file, line, ...blank() };
    lines.set(`${line} ${file}`, parts);
    return parts;
  }
  for (const statement of facts.statements) partsAt(statement.at).statements.push(statement);
  for (const operation of facts.operations) partsAt(operation.at).operations.push(operation);
  for (const traffic of facts.traffic) partsAt(traffic.at).traffic.push(traffic);
  for (const access of accesses) partsAt(access.facts.node.start).accesses.push(access);
  for (const decision of decisions) partsAt(decision.facts.node.start).decisions.push(decision);

  return [...lines.values()]
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
    .map(({ file, line, ...parts }) => {
      const run = parts.statements.length > 0 ? parts.statements : [...parts.operations, ...parts.traffic];
      const active = parts.decisions.map((decision) => decision.active);
      return {
        file,
        line,
        executions: Math.round(scale * Math.max(0, ...run.map(({ count }) => count))),
        ...operationsOf(parts, scale),
        sectorsPerRequest: meanOver(parts.accesses, "sectorsPerRequest"),
        leastSectors: meanOver(parts.accesses, "leastSectors"),
        bankWays: meanOver(parts.accesses, "bankWays"),
        activeLanes: active.length > 0 ? rounded(Math.min(...active)) : undefined,
        accesses: parts.accesses
          .sort((a, b) => a.facts.node.start - b.facts.node.start)
          .map(({ profile }) => ({ ...profile, requests: Math.round(scale * profile.requests) })),
      };
    });
}
