import { type Node, nodesIn } from "../../tree/nodes.ts";
import { Unsupported } from "../../tree/types.ts";
import { type Access, type Editor, isRead, type Probe } from "../probe.ts";
import { bounds } from "../probes/bounds.ts";
import { divergence } from "../probes/divergence.ts";
import { images } from "../probes/images.ts";
import type { WatchedProgram } from "../program.ts";
import { changeTestOf, touching } from "./built-ins.ts";
import { FIELDS, runtime, START } from "./runtime.ts";
import type { Addressed } from "./sites.ts";
import { StatementTrace } from "./statements.ts";
import { TableBuilder } from "./table.ts";
import { NoteWriter } from "./writer.ts";

function refuseRecursion(program: WatchedProgram): void {
  const sound = new Set<Node>();
  function visit(definition: Node, callers: Node[]): void {
    if (callers.includes(definition)) throw new Unsupported(`${definition.name} calls itself`);
    if (sound.has(definition)) return;
    for (const helper of nodesIn(definition).flatMap((node) => program.helperOf(node) ?? []))
      visit(program.tree.nodeOf(helper), [...callers, definition]);
    sound.add(definition);
  }
  for (const kernel of program.kernels) visit(program.tree.nodeOf(kernel), []);
}

/**
 * Notes what one work-item does. An access is held against its whole object and no inner bound, so that one which
 * stays within that does what it does in the user's own program.
 */
export class Tracing {
  readonly table: TableBuilder;
  readonly probes: Probe[];
  /** Whether a work-item can depend on others of its group, other than through global memory. */
  readonly needsGroup: boolean;
  private readonly addressed = new Map<Node, Addressed>();
  private readonly taken = new Map<Node, () => string>();
  private readonly leads = new Map<Node, string>();

  constructor(
    private readonly program: WatchedProgram,
    pointerBytes: number,
  ) {
    refuseRecursion(program);
    program.narrows = false;
    this.table = new TableBuilder(program, pointerBytes);
    this.needsGroup =
      program.calls(/barrier|sub_group|work_group/) || program.nodes.some(({ type }) => type.space === "local");
    const within = bounds(program);
    const own: Probe = {
      fields: FIELDS,
      atStart: () => START,
      runtime: () => `${within.runtime?.()}\n${runtime(this.table.slots)}`,
      lead: (statement) => this.leads.get(statement),
      rule: (node, editor) => (node.parent === editor.function ? void this.enter(editor) : this.taken.get(node)?.()),
      guard: (access) => this.guard(access, within),
      index: (node, ...rest) => (node.children[0]?.type.kind === "number" ? within.index?.(node, ...rest) : undefined),
      observe(access) {
        const { type, mode, node } = access;
        const writes = !isRead(mode) && !changeTestOf(program.builtinOf(node));
        const isShared = type.space !== "private" && type.space !== "local";
        return isShared
          ? touching(
              access,
              mode === "atomic" || mode === "exchange" ? 2 : Number(!/^write|Write/.test(mode)),
              Number(writes),
            )
          : undefined;
      },
    };
    this.probes = [own, divergence(program, []), images(program)];
  }

  /** Whether memory may be written in ways that no probe sees. Ask once the functions are rewritten. */
  get writesUnseen(): boolean {
    return this.program.skipped.has("bounds") || this.program.calls(/strided_copy$/);
  }

  private enter(editor: Editor): void {
    const { program, table, addressed, taken } = this;
    // A kernel that another calls is written twice.
    this.leads.clear();
    const declaration = [...program.reached].find((one) => program.tree.nodeOf(one) === editor.function);
    const writer = new NoteWriter(program, table, editor);
    const within = { program, table, editor, addressed, taken, writer, unset: new Map() };
    new StatementTrace(within, this.leads).addFunction(declaration?.nameAt ?? editor.function.start);
  }

  private guard(access: Access, within: Probe): string | undefined {
    const { node, type, bytes, lanes, component, object } = access;
    const addressed = this.addressed.get(node);
    if (!addressed) return within.guard?.(access);
    const span = component ? this.table.shapeOf(node.type).size : Number(bytes) || this.table.shapeOf(type).size;
    const at = component ? `(${access.at} + ${component} * ${span})` : access.at;
    const isPrivate = type.space === "private" || type.space === "generic";
    const site = this.table.site(node, { kind: "address", statement: addressed.statement, span, lanes, isPrivate });
    addressed.accesses.push({ ...access, site });
    const isWithin = within.guard?.({ ...access, variable: undefined });
    return `clw_note_access(clw, ${this.table.slotOf(site)}, &${object}, (ulong)${at}, ${isWithin})`;
  }
}
