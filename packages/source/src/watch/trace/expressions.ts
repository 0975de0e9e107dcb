// What expressions note: assignments, loads, stores, branches and calls. None splits an operation that may be fused.

import { TAG } from "../../trace/notes.ts";
import {
  bare,
  childOf,
  isAssignment,
  isConstant,
  isResultUsed,
  isUpdate,
  type Node,
  nodesIn,
  withoutParentheses,
} from "../../tree/nodes.ts";
import { isFloating, isNamed, spell } from "../../tree/types.ts";
import { sequence } from "../probe.ts";
import { BuiltInTrace } from "./built-ins.ts";
import { StatementSites } from "./sites.ts";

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
export class ExpressionTrace extends StatementSites {
  /** A site for a variable's new value, and what `noted` needs for it. */
  setting(node: Node, variable: Node, hasValue = true) {
    const { table, editor } = this.within;
    const shape = hasValue ? table.shapeOf(variable.type) : undefined;
    const site = this.site(node, "set", { name: variable.name, shape, variable: table.variableOf(variable) });
    return { site, object: editor.isFollowed(variable) ? editor.objectBeside(variable) : undefined };
  }

  /** Gives what flags a scalar as unset. One whose address is taken may be set unseen. */
  leaveUnset(variable: Node): string[] {
    const { editor, unset } = this.within;
    const isPointedTo = nodesIn(editor.function).some(
      (node) => node.kind === "UnaryOperator" && node.opcode === "&" && privateVariable(childOf(node)) === variable,
    );
    if (variable.type.kind !== "number" || variable.type.width > 1 || isPointedTo) return [];
    const flag = `clw_unset_${variable.start}_${variable.name}`;
    unset.set(variable, flag);
    editor.declarations.push(`int ${flag} = 0;`);
    return [`${flag} = 1`];
  }

  /** What goes before a read of a variable, and marks it if that has no value yet. */
  private unsetTest(lvalue: Node): string {
    const { writer, unset } = this.within;
    const flag = unset.get(privateVariable(lvalue) ?? lvalue);
    if (!flag) return "";
    const site = this.site(withoutParentheses(lvalue), "unset");
    return `${flag} ? ${writer.noted(site, "", { flags: String(TAG.outside) })} : 0, `;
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
    if (/^[/%]=?$/.test(node.opcode ?? "")) this.division(node, childOf(node, 1));
    if (node.castKind === "LValueToRValue") this.load(node, first);
    else if (isAssignment(node) || isUpdate(node)) this.change(node, first);
    else if (isLogical(node))
      for (const operand of node.children.filter((one) => !isLogical(bare(one)))) this.branch(operand);
    else if (node.kind === "ConditionalOperator" && !(first.type.kind === "number" && first.type.width > 1))
      this.branch(first);
    else if (program.helperOf(node)) this.call(node);
    else if (node.kind === "CallExpr") new BuiltInTrace(this.within, this.statement).add(node);
  }

  /** What an integer divided by zero gives is anyone's guess, so that is marked. */
  private division(node: Node, divisor: Node): void {
    const { editor, writer } = this.within;
    const { type } = divisor;
    if (type.kind !== "number" || isFloating(node.computesIn ?? node.type) || isConstant(divisor)) return;
    const [site, held] = [this.site(node, "fault"), writer.temporary(divisor.type)];
    const isZero = type.width > 1 ? `any(${held} == (${spell(type)})0)` : `!${held}`;
    editor.wrap(
      divisor,
      (text) =>
        `(${held} = (${text}), ${isZero} ? (${writer.noted(site, "", { flags: String(TAG.outside) })}, (${spell(type)})1) : ${held})`,
    );
  }

  private load(node: Node, lvalue: Node): void {
    const { editor, writer } = this.within;
    if (node.parent?.castKind === "ToVoid") return;
    const test = this.unsetTest(lvalue);
    if (test) editor.extend(node, (text) => `(${test}${text})`);
    if (privateVariable(lvalue, true) || !writer.heldShape(node.type)) return;
    const accesses = this.accessesOf(lvalue);
    editor.extend(node, (text) =>
      accesses[0] ? writer.holding(this.memory(node, "load", accesses[0].site), text, node.type) : text,
    );
  }

  private change(node: Node, target: Node): void {
    const { editor, writer, taken } = this.within;
    const variable = privateVariable(target);
    if (variable) {
      const [{ name = "" }, flag] = [variable, this.within.unset.get(variable)];
      const isHeld = node.isPostfix && isResultUsed(node);
      const canNote = !isHeld || writer.heldShape(node.type) !== undefined;
      const test = isUpdate(node) ? this.unsetTest(target) : "";
      const { site, object } = this.setting(target, variable, canNote);
      editor.extend(node, (text) => {
        const note = `${flag ? `${flag} = 0, ` : ""}${writer.noted(site, name, { object })}`;
        if (!isHeld) return `(${test}${text}, ${note}, ${name})`;
        const old = canNote && writer.temporary(node.type);
        return old ? `(${test}${old} = ${text}, ${note}, ${old})` : `(${note}, ${text})`;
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
}
