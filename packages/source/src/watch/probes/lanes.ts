// Lanes that run in step make a visit together: to the same place, in the same lap of each loop, through the same calls.
// Each work-item names its visit by a hash of all that, its path. Of the visits that fall to one cell it keeps that with
// the highest priority, so all lanes keep the same ones, from the whole run and with no word between them.
import { ancestorsOf, bodyOfLoop, childOf, isConstant, isLoop, type Node, nodesIn } from "../../tree/nodes.ts";
import type { Editor, Mode, Probe } from "../probe.ts";
import { conditionOf, type Region } from "../profile/regions.ts";
import { BYTES_SHIFT, SPACE_SHIFT } from "../profile/tally.ts";
import { isCopy, isTraffic } from "../profile/traffic.ts";
import type { WatchedProgram } from "../program.ts";

/** A place whose visits are kept: an access, a condition with its outcome, a loop or a `switch`, or a lap or a case of that. */
export interface Spot {
  kind: "access" | "condition" | "entry" | "way";
  node: Node;
  mode?: Mode;
  /** The kernel that it lies in, unless it is in a helper. */
  kernel?: Node;
  /** Whether a work-item can come to it more than once in a step. */
  repeats: boolean;
}

const RUNTIME = `
CLW uint clw_mix(uint path, uint place) {
  path = (path ^ place ^ path >> 16) * 0x85EBCA6Bu;
  path = (path ^ path >> 13) * 0xC2B2AE35u;
  return path ^ path >> 16;
}

CLW_COLD void clw_keep(__global uint4 *cell, uint path, uint low, uint high) {
  uint priority = clw_mix(path, 0x9E3779B9u) | 1;
  uint4 kept = *cell;
  if (priority > kept.x) kept = (uint4)(priority, kept.y, low, high);
  kept.y++;
  *cell = kept;
}

CLW long clw_visit(CLW_STATE, uint first, uint count, uint path, long seen) {
  if (clw->cells) clw_keep(clw->cells + first + path % count, path, seen, seen >> 32);
  return seen;
}
#define CLW_SEEN(at, space, bytes) (long)((ulong)at & 0xFFFFFFFFFFFFUL | (ulong)(space << ${SPACE_SHIFT} | min((uint)(bytes), 8191u) << ${BYTES_SHIFT}) << 32)`;

const pathOfLoop = ({ start }: Node) => `clw_path_${start}`;

function loopAround(node: Node): Node | undefined {
  const isInitial = (loop: Node) => loop.kind === "ForStmt" && node.start < (loop.children[0]?.end ?? 0);
  return [...ancestorsOf(node)].find((above) => isLoop(above) && !isInitial(above));
}

const isCase = ({ kind }: Node) => kind === "CaseStmt" || kind === "DefaultStmt";

const casesOf = (choice: Node) =>
  nodesIn(choice)
    .filter((node) => isCase(node) && [...ancestorsOf(node)].find(({ kind }) => kind === "SwitchStmt") === choice)
    .map((label) => childOf(label, -1))
    .filter((statement) => !isCase(statement));

function pathAt(node: Node): string {
  const loop = loopAround(node);
  return loop ? pathOfLoop(loop) : "clw_path";
}

/**
 * Which lanes come to each access and each condition, and with which address or outcome. `cells` is an expression for the
 * work-item's cells or NULL, and the macro `CLW_CELLS_n` must give the first and the number of those of spot `n`.
 */
export function lanes(program: WatchedProgram, counted: Region[], cells: string): Probe & { spots: Spot[] } {
  const spots: Spot[] = [];
  const helpers = new Set([...program.helpers].map((helper) => program.tree.nodeOf(helper)));
  const visit = (spot: Omit<Spot, "kernel" | "repeats">, within: Node) => {
    const kernel = [...ancestorsOf(within)].find((above) => !above.parent && !helpers.has(above));
    const index = spots.push({ ...spot, kernel, repeats: !kernel || loopAround(within) !== undefined }) - 1;
    return (seen: string) => `clw_visit(clw, CLW_CELLS_${index}, ${pathAt(within)}, ${seen})`;
  };

  const leads = new Map<Node, string>();
  const wrappers = new Map<Node, Parameters<Editor["wrap"]>[1]>();
  const lead = (node: Node, text: string) => {
    const statement = node.parent?.kind === "AttributedStmt" ? node.parent : node;
    leads.set(statement, `${leads.get(statement) ?? ""}${text}`);
  };
  const choices = counted.flatMap(({ gate }) => gate?.condition.parent ?? []);
  const statements = counted
    .flatMap(({ nodes }) => nodes)
    .filter(({ kind }) => /^(If|Switch|For|While|Do)Stmt$/.test(kind));
  for (const node of statements.filter(isLoop)) lead(bodyOfLoop(node), `${pathOfLoop(node)}++;`);
  for (const node of new Set([...statements, ...choices.filter(({ kind }) => kind === "ConditionalOperator")])) {
    if (isLoop(node)) lead(node, `${pathOfLoop(node)} = clw_mix(${pathAt(node)}, ${node.start});`);
    const condition = conditionOf(node);
    const isFixed = !condition || isConstant(condition);
    // `do … while (0)` is no loop.
    if (isFixed && node.kind !== "ForStmt" && node.kind !== "WhileStmt") continue;
    const ways = isLoop(node) ? [bodyOfLoop(node)] : node.kind === "SwitchStmt" ? casesOf(node) : undefined;
    // A lap is seen in the body, since a `break` or a `return` can be what ends a lane's loop.
    for (const way of ways ?? []) lead(way, `${visit({ kind: "way", node }, way)("0")};`);
    if (ways) lead(node, `${visit({ kind: "entry", node }, node)("0")};`);
    else if (condition) {
      const seen = visit({ kind: "condition", node }, condition);
      wrappers.set(condition, (text) => `(int)${seen(`(${text}) != 0`)}`);
    }
  }

  /** As with laps, a helper's calls get paths that follow each other, and so fall to different cells. */
  const calls = new Map<number, number>();
  function pathInto(call: Node): string {
    const { start = 0 } = program.helperOf(call) ?? {};
    calls.set(start, (calls.get(start) ?? 0) + 1);
    return `clw_mix(${pathAt(call)}, ${start}) + ${calls.get(start)}`;
  }

  return {
    spots,
    joinsComponents: true,
    fields: "__global uint4 *cells;",
    runtime: () => RUNTIME,
    atStart: () =>
      `uint clw_path = clw_mix(clw->first_item + 1, clw->step); clw->cells = clw_is_watched ? ${cells} : 0; if (clw->cells) *clw->cells = clw->item + 1;`,
    parameter: { declaration: "uint clw_path", argumentFor: pathInto },
    lead: (statement) => leads.get(statement),

    rule(node, editor) {
      if (node.parent !== editor.function || node.kind !== "CompoundStmt") return undefined;
      for (const part of nodesIn(node)) {
        if (isLoop(part)) editor.declarations.push(`uint ${pathOfLoop(part)} = 0;`);
        const wrapper = wrappers.get(part);
        if (wrapper) editor.wrap(part, wrapper);
      }
      return undefined;
    },

    observe(access) {
      const { node, mode, type, at, bytes, object } = access;
      if (!isTraffic(access) || isCopy(access, program) || type.space === "private" || type.space === "constant")
        return undefined;
      return visit({ kind: "access", node, mode }, node)(`CLW_SEEN(${at}, ${object}.space, ${bytes})`);
    },
  };
}
