import type { TraceChoice, TraceTable } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { ACTIONS } from "@clplay/source/trace";

type Aim = NonNullable<TraceChoice["aim"]>;

/** A line is `12` or `common.h:12`, and iterations are `5` or `5-9`. */
export function aimFrom(place: string, iterations = ""): Aim {
  const [, file, line] = /^(?:(.+):)?0*([1-9]\d*)$/.exec(place.trim()) ?? [];
  if (!line) throw badInput(`"${place}" is not a line, such as 12 or common.h:12.`);
  if (iterations.trim() === "") return { file, line: Number(line) };
  const [first = 0, last = first] = /^\d+(\s*(-|–|\.\.)\s*\d+)?$/.test(iterations.trim())
    ? iterations.trim().split(/\D+/).map(Number)
    : [];
  if (first < 1 || last < first || last >= 2 ** 32)
    throw badInput(`"${iterations}" is not a range of iterations, such as 5-9. They count from 1.`);
  return { file, line: Number(line), iterations: [first, last] };
}

/** For each slot, whether it opens or closes the window of what is kept. The helpers that are called within it do neither. */
export function actionsFor(
  { sites, statements, loops, slots }: TraceTable,
  { file, line, iterations }: Required<Pick<Aim, "file">> & Aim,
) {
  const isOnLine = statements.map((one) => one.file === file && (one.line === line || one.lines.includes(line)));
  if (!isOnLine.includes(true))
    throw badInput(`${file}:${line} has no statement of the launched kernels or their helpers.`);
  const heads = loops.flatMap((loop, at) => (loop.file === file && loop.line === line ? at : []));
  const around = statements.flatMap((one, at) => (isOnLine[at] ? one.loops.slice(-1) : []));
  const loop = heads[0] ?? around[0];
  if (iterations && loop === undefined) throw badInput(`${file}:${line} is in no loop, so it has no iterations.`);
  const isWithin = iterations ? statements.map((one) => one.loops.includes(loop ?? -1)) : isOnLine;

  const called = new Set<number | undefined>();
  for (let before = -1; called.size > before; ) {
    before = called.size;
    for (const { callee, statement } of sites)
      if (isWithin[statement] || called.has(statements[statement]?.function)) called.add(callee);
  }
  const actions = new Uint8Array(slots);
  for (const [at, { slot, statement }] of sites.entries()) {
    if (iterations && at === loops[loop ?? -1]?.lap) actions[slot] = ACTIONS.openForLaps;
    else if (isWithin[statement]) actions[slot] = iterations ? ACTIONS.nothing : ACTIONS.open;
    else if (!called.has(statements[statement]?.function)) actions[slot] = ACTIONS.close;
  }
  return actions;
}
