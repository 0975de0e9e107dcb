// What expressions note: assignments, loads, stores, branches and calls. None splits an operation that may be fused.
import type { TraceSite } from "@clplay/protocol";
import { PIXEL_SHIFTS, SLOT_BITS, TAG } from "../../trace/notes.ts";
import {
  argumentsOf,
  bare,
  childOf,
  isAssignment,
  isConstant,
  isResultUsed,
  isUpdate,
  type Node,
  withoutParentheses,
} from "../../tree/nodes.ts";
import { isNamed, pointerTo, spell } from "../../tree/types.ts";
import { VECTOR_DATA } from "../built-ins.ts";
import { type Access, type Editor, sequence } from "../probe.ts";
import { imageCallOf } from "../probes/images.ts";
import { ASYNC_COPY, ATOMIC, type WatchedProgram } from "../program.ts";
import type { TableBuilder } from "./table.ts";
import type { NoteWriter } from "./writer.ts";

/** The accesses of an lvalue or a call whose addresses are noted. They become known as its text is made. */
export interface Addressed {
  statement: number;
  accesses: (Access & { site: number })[];
}

export interface FunctionTrace {
  program: WatchedProgram;
  table: TableBuilder;
  editor: Editor;
  writer: NoteWriter;
  addressed: Map<Node, Addressed>;
  /** The texts of nodes that the probe takes over. */
  taken: Map<Node, () => string>;
}

const isLogical = (node: Node) =>
  (node.opcode === "&&" || node.opcode === "||") && node.type.kind === "number" && node.type.width === 1;

/** The private variable that an lvalue is, or with `allowsMembers` is a fixed part of. */
function privateVariable(lvalue: Node, allowsMembers = false): Node | undefined {
  const { kind, variable, isArrow, children } = withoutParentheses(lvalue);
  const [base] = children;
  const isMember = /^(Member|ExtVectorElement)Expr$/.test(kind) && !isArrow && base?.type.kind !== "pointer";
  if (allowsMembers && isMember && base) return privateVariable(base, true);
  return variable?.type.space === "private" ? variable : undefined;
}

/** The expressions of one statement. */
export class ExpressionTrace {
  constructor(
    private readonly within: FunctionTrace,
    private readonly statement: number,
  ) {}

  site(node: Node, kind: TraceSite["kind"], facts: Partial<TraceSite> = {}): number {
    return this.within.table.site(node, { kind, statement: this.statement, ...facts });
  }

  /** A site for a variable's new value, and what `noted` needs for it. */
  setting(node: Node, variable: Node, hasValue = true) {
    const { table, editor } = this.within;
    const shape = hasValue ? table.shapeOf(variable.type) : undefined;
    const site = this.site(node, "set", { name: variable.name, shape, variable: table.variableOf(variable) });
    return { site, object: editor.isFollowed(variable) ? editor.objectBeside(variable) : undefined };
  }

  /** Gives the site, which has the condition's truth. */
  branch(condition: Node, isWhole = false): number {
    const { editor, writer } = this.within;
    const site = this.site(withoutParentheses(condition), "branch", { shape: { kind: "bool", size: 1 }, isWhole });
    editor.wrap(condition, (text) =>
      writer.holding(site, `(${text}) ? 1 : 0`, { kind: "number", scalar: "int", width: 1, space: "private" }),
    );
    return site;
  }

  /** Takes one node. Those below it come by themselves. */
  add(node: Node): void {
    const { program } = this.within;
    const [first] = node.children;
    if (!first || isConstant(node)) return;
    const pixel = imageCallOf(program, node);
    if (node.castKind === "LValueToRValue") this.load(node, first);
    else if (isAssignment(node) || isUpdate(node)) this.change(node, first);
    else if (isLogical(node))
      for (const operand of node.children.filter((one) => !isLogical(bare(one)))) this.branch(operand);
    else if (node.kind === "ConditionalOperator" && !(first.type.kind === "number" && first.type.width > 1))
      this.branch(first);
    else if (program.helperOf(node)) this.call(node);
    else if (pixel) this.pixel(node, pixel);
    else if (node.kind === "CallExpr") this.builtin(node);
  }

  private accessesOf(node: Node): Addressed["accesses"] {
    const addressed = { statement: this.statement, accesses: [] };
    this.within.addressed.set(node, addressed);
    return addressed.accesses;
  }

  private memory(node: Node, kind: "load" | "store" | "result", after?: number, type = node.type): number {
    const { table, writer } = this.within;
    const isPrivate = after === undefined || table.sites[after]?.isPrivate;
    return this.site(node, kind, { after, isPrivate, shape: writer.heldShape(type) });
  }

  private load(node: Node, lvalue: Node): void {
    const { editor, writer } = this.within;
    if (privateVariable(lvalue, true) || node.parent?.castKind === "ToVoid" || !writer.heldShape(node.type)) return;
    const accesses = this.accessesOf(lvalue);
    editor.extend(node, (text) =>
      accesses[0] ? writer.holding(this.memory(node, "load", accesses[0].site), text, node.type) : text,
    );
  }

  private change(node: Node, target: Node): void {
    const { editor, writer, taken } = this.within;
    const variable = privateVariable(target);
    if (variable) {
      const { name = "" } = variable;
      const isHeld = node.isPostfix && isResultUsed(node);
      const canNote = !isHeld || writer.heldShape(node.type) !== undefined;
      const { site, object } = this.setting(target, variable, canNote);
      editor.extend(node, (text) => {
        const note = writer.noted(site, name, { object });
        if (!isHeld) return `(${text}, ${note}, ${name})`;
        const old = canNote && writer.temporary(node.type);
        return old ? `(${old} = ${text}, ${note}, ${old})` : `(${note}, ${text})`;
      });
      return;
    }
    const accesses = this.accessesOf(target);
    const stored = () => this.memory(target, "store", accesses[0]?.site);
    if (isAssignment(node) || !writer.heldShape(target.type)) {
      editor.extend(node, (text) => writer.holding(stored(), text, target.type));
      return;
    }
    taken.set(node, () => {
      const { steps, text } = editor.place(target, "update", { isReused: true });
      const loaded = privateVariable(target, true) ? undefined : this.memory(target, "load", accesses[0]?.site);
      const before = [...steps, loaded === undefined ? undefined : writer.noted(loaded, text)];
      const updated = editor.spliced(node, [[target, text]]);
      if (!node.isPostfix) return sequence(before, writer.holding(stored(), updated, target.type));
      const [old, next] = [writer.temporary(target.type), writer.temporary(target.type)];
      return sequence(
        [...before, `${next} = ${old} = ${updated}`, `${node.opcode}${next}`, writer.noted(stored(), next)],
        old,
      );
    });
  }

  private call(node: Node): void {
    const { program, table, editor, writer } = this.within;
    const helper = program.helperOf(node);
    const call = this.site(node, "call", { callee: helper && table.functionOf(program.tree.nodeOf(helper)) });
    const result = this.memory(node, "result", call);
    editor.extend(node, (text) => {
      const called = `(${writer.noted(call)}, ${text})`;
      if (isNamed(node.type, /^void$/)) return `(${called}, ${writer.noted(result)}, (void)0)`;
      const object = node.type.kind === "pointer" ? editor.objectBeside(node) : undefined;
      return table.sites[result]?.shape ? writer.holding(result, called, node.type, { object }) : called;
    });
  }

  /** A variable that holds an argument. */
  private held(argument: Node, then: (held: string) => string[] = () => []): string {
    const held = this.within.writer.temporary(argument.type);
    this.within.editor.wrap(argument, (text) => sequence([`${held} = (${text})`, ...then(held)], held));
    return held;
  }

  private builtin(node: Node): void {
    const { program, editor, writer } = this.within;
    const name = program.builtinOf(node);
    if (/^(sub|work)_group_/.test(name) && writer.heldShape(node.type))
      editor.extend(node, (text) => writer.holding(this.memory(node, "result"), text, node.type));
    if (ASYNC_COPY.test(name) || !argumentsOf(node).some(({ type }) => type.kind === "pointer")) return;
    const verb = VECTOR_DATA.exec(name)?.[1];
    const data = verb === "store" ? childOf(node, 1) : undefined;
    const held = data && this.held(data);
    const accesses = this.accessesOf(node);
    editor.extend(node, (text) => {
      const [first] = accesses;
      if (!first) return text;
      if (data) return `(${text}, ${writer.noted(this.memory(node, "store", first.site, data.type), held)}, (void)0)`;
      if (verb) return writer.holding(this.memory(node, "load", first.site), text, node.type);
      const others = accesses
        .filter(({ mode }) => mode === "write" || mode === "update")
        .map(({ site, type, at }) =>
          writer.noted(this.memory(node, "store", site, type), `*(${spell(pointerTo(type))})${at}`),
        );
      const result = writer.heldShape(node.type) && writer.temporary(node.type);
      const own = ATOMIC.test(name)
        ? writer.noted(
            this.site(node, "result", { name, after: first.site, shape: writer.heldShape(node.type) }),
            result,
          )
        : undefined;
      return sequence([result ? `${result} = ${text}` : text, own, ...others], result ?? "(void)0");
    });
  }

  private pixel(node: Node, { verb, image, coordinates }: NonNullable<ReturnType<typeof imageCallOf>>): void {
    const { table, editor, writer } = this.within;
    const address = this.site(node, "address", { shape: table.shapeOf(coordinates.type) });
    const faults = editor.temporary("uint");
    this.held(coordinates, (at) => {
      const object = editor.objectOf(image);
      const width = coordinates.type.kind === "number" ? coordinates.type.width : 1;
      const packed = PIXEL_SHIFTS.slice(0, width).map(
        (shift, axis) => `((ulong)(uint)${at}${width > 1 ? `.s${axis}` : ""} << ${shift})`,
      );
      return [
        writer.noted(address, at, { flags: `${object}.id << ${SLOT_BITS}` }),
        `clw_touch(clw, &${object}, ${verb === "write" ? `${packed.join(" + ")}, 1, 0, 1` : "0, 0, 1, 0"})`,
        `${faults} = clw->faults`,
      ];
    });
    const flags = `(${faults} == clw->faults ? 0 : ${TAG.outside})`;
    const type = verb === "read" ? node.type : childOf(node, -1).type;
    const site = this.memory(node, verb === "read" ? "load" : "store", address, type);
    const colour = verb === "write" && this.held(childOf(node, -1));
    editor.extend(node, (text) =>
      colour
        ? `(${text}, ${writer.noted(site, colour, { flags })}, (void)0)`
        : writer.holding(site, text, type, { flags }),
    );
  }
}
