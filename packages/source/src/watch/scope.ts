import { type Node, nodesIn, withoutParentheses } from "../tree/nodes.ts";
import { isImage, isSampler, spell, type Type } from "../tree/types.ts";
import type { Editor, Probe } from "./probe.ts";
import type { WatchedProgram } from "./program.ts";

interface Edit {
  start: number;
  end: number;
  text: string;
}

export function applyEdits(source: string, range: { start: number; end: number }, edits: Edit[]): string {
  let [text, copiedTo] = ["", range.start];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    // clang shares some nodes between places, such as a sampler's value.
    if (edit.start < copiedTo || edit.end > range.end) continue;
    text += source.slice(copiedTo, edit.start) + edit.text;
    copiedTo = edit.end;
  }
  return text + source.slice(copiedTo, range.end);
}

export const hasObject = (type: Type) => type.kind === "pointer" || isSampler(type) || isImage(type);

/** One function while it is rewritten: the text of its nodes, and the variables that it gains. */
export abstract class Scope implements Omit<Editor, "place" | "objectOf" | "qualify"> {
  readonly function: Node;
  readonly declarations: string[] = [];
  private readonly ownEdits = new Map<Node, Edit[]>();
  private readonly usedEdits = new Map<Node, Edit[]>();
  private readonly wrappers = new Map<Node, (value: string) => string>();
  private readonly extensions = new Map<Node, (text: string) => string>();
  private readonly objects = new Map<Node, string>();
  private readonly addressed: Set<Node | undefined>;

  constructor(
    readonly program: WatchedProgram,
    readonly probes: Probe[],
    node: Node,
  ) {
    this.function = node;
    const operands = nodesIn(node).flatMap(({ kind, opcode, children }) =>
      kind === "UnaryOperator" && opcode === "&" ? children : [],
    );
    this.addressed = new Set(operands.map((operand) => withoutParentheses(operand).variable));
  }

  /** A node's new text, if it is not just that of its children put together. */
  protected abstract rewritten(node: Node): string | undefined;
  /** Its text where its use asks for more. */
  protected abstract used(node: Node): string | undefined;

  text(node: Node): string {
    return applyEdits(this.program.tree.text, node, this.editsOf(node));
  }

  value(node: Node): string {
    return applyEdits(this.program.tree.text, node, this.editsOfUse(node));
  }

  spliced(node: Node, children: Iterable<[Node, string]> = []): string {
    const given = new Map(children);
    const edits = node.children.flatMap((child) => {
      const text = given.get(child);
      return text === undefined ? this.editsOfUse(child) : { start: child.start, end: child.end, text };
    });
    return applyEdits(this.program.tree.text, node, edits);
  }

  replace(node: Node, text: string): void {
    this.ownEdits.set(node, [{ start: node.start, end: node.end, text }]);
  }

  wrap(node: Node, wrapper: (value: string) => string): void {
    const inner = this.wrappers.get(node);
    this.wrappers.set(node, inner ? (value) => wrapper(inner(value)) : wrapper);
  }

  extend(node: Node, extension: (text: string) => string): void {
    this.extensions.set(node, extension);
  }

  leadOf(node: Node): string {
    return node.kind.endsWith("Stmt") ? this.probes.map((probe) => probe.lead?.(node) ?? "").join("") : "";
  }

  temporary(type: string, initial?: string): string {
    const name = this.program.newName();
    this.declarations.push(`${type} ${name}${initial === undefined ? "" : ` = ${initial}`};`);
    return name;
  }

  /** Evaluates a pointer, then some steps that know its address, and has that pointer for its value. */
  afterPointer(text: string, from: Type, steps: (at: string) => (string | undefined)[], to = from): string {
    const bytePointer = `__${from.kind === "pointer" ? from.to.space : "private"} char *`;
    const at = this.temporary(bytePointer);
    return `(${[`${at} = (${bytePointer})(${text})`, ...steps(at), `(${spell(to)})${at}`].filter(Boolean).join(", ")})`;
  }

  /** Whether a variable's object is kept beside it. That needs all assignments to it to be in sight. */
  isFollowed(variable?: Node): variable is Node {
    if (!variable?.parent || !hasObject(variable.type) || this.addressed.has(variable)) return false;
    return variable.type.space === "private" && !variable.isStatic;
  }

  /** The `clw_object` beside a pointer variable, a call that gives a pointer, or a local variable. */
  objectBeside(node: Node): string {
    const object = this.objects.get(node) ?? this.temporary("clw_object", "CLW_NULL");
    this.objects.set(node, object);
    return object;
  }

  private editsOf(node: Node): Edit[] {
    let edits = this.ownEdits.get(node);
    if (edits) return edits;
    const [own, extension] = [this.rewritten(node), this.extensions.get(node)];
    const text = extension ? extension(own ?? this.spliced(node)) : own;
    edits =
      text === undefined
        ? node.children.flatMap((child) => this.editsOfUse(child))
        : [{ start: node.start, end: node.end, text }];
    this.ownEdits.set(node, edits);
    return edits;
  }

  private editsOfUse(node: Node): Edit[] {
    let edits = this.usedEdits.get(node);
    if (edits) return edits;
    const [used, wrapper] = [this.used(node), this.wrappers.get(node)];
    let text = wrapper ? wrapper(used ?? this.text(node)) : used;
    const lead = this.leadOf(node);
    if (lead) text = `${lead} ${text ?? this.text(node)}`;
    if (lead && node.parent?.kind !== "CompoundStmt") text = `{ ${text} }`;
    edits = text === undefined ? this.editsOf(node) : [{ start: node.start, end: node.end, text }];
    this.usedEdits.set(node, edits);
    return edits;
  }
}
