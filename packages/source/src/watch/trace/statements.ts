// Cuts a function into the statements that a trace steps through, and has its loops counted.
import { bare, bodyOfLoop, childOf, isAssignment, isConstant, isLoop, isUpdate, type Node } from "../../tree/nodes.ts";
import type { Range } from "../blocks.ts";
import { RESULT_OBJECT } from "../function-editor.ts";
import { parametersOf } from "../functions.ts";
import { ExpressionTrace } from "./expressions.ts";
import type { FunctionTrace } from "./sites.ts";
import { whenTraced } from "./writer.ts";

const isStatement = ({ kind }: Node) => kind.endsWith("Stmt");
const present = (node?: Node) => (node?.kind ? node : undefined);

export class StatementTrace {
  private loops: number[] = [];

  /** `leads` gets what goes before statements. */
  constructor(
    private readonly within: FunctionTrace,
    private readonly leads: Map<Node, string>,
  ) {}

  addFunction(nameAt: number): void {
    const { editor, writer } = this.within;
    const definition = editor.function;
    const parameters = parametersOf(definition).filter(({ name }) => name);
    const entry = this.open({ start: nameAt, end: parameters.at(-1)?.end ?? nameAt + 1 });
    const notes = parameters.map((parameter) => {
      const { site, object } = entry.setting(parameter, parameter);
      return writer.noted(site, parameter.name, { object });
    });
    editor.declarations.push(
      `${notes.join("; ") || writer.noted(entry.site({ ...definition, start: nameAt }, "mark"))};`,
    );
    this.statement(childOf(definition, -1));
  }

  private open({ start, end }: Range): ExpressionTrace {
    const { table, editor } = this.within;
    const statement = { start, end, function: table.functionOf(editor.function), loops: this.loops };
    return new ExpressionTrace(this.within, table.statements.push(statement) - 1);
  }

  private lead(node: Node, note: string): void {
    this.leads.set(node, `${this.leads.get(node) ?? ""}${note};`);
  }

  private expression(node: Node, trace = this.open(node)): ExpressionTrace {
    if (isStatement(node)) this.statement(node);
    else if (!/^(Constant|UnaryExprOrTypeTrait)Expr$/.test(node.kind)) {
      for (const child of node.children) this.expression(child, trace);
      trace.add(node);
    }
    return trace;
  }

  private statement(node: Node): void {
    const { program, editor, writer } = this.within;
    const { kind, children } = node;
    const [first] = children;
    if (isLoop(node)) this.loop(node);
    else if (kind === "DeclStmt") this.declaration(node);
    else if (kind === "ReturnStmt" && first && writer.heldShape(first.type)) {
      const site = this.expression(first, this.open(node)).site(node, "return", {
        name: "return",
        shape: writer.heldShape(first.type),
      });
      const object = first.type.kind === "pointer" ? `*${RESULT_OBJECT}` : undefined;
      editor.wrap(first, (text) => writer.holding(site, text, first.type, { object }));
    } else if (/^(Expr|Return|Break|Continue|Goto)Stmt$/.test(kind)) {
      const trace = first ? this.expression(first, this.open(node)) : this.open(node);
      const top = first && kind === "ExprStmt" && bare(first);
      // The last statement within `({ })` must stay an expression.
      if (
        top &&
        (isAssignment(top) || isUpdate(top) || program.helperOf(top) || node.parent?.parent?.kind === "StmtExpr")
      )
        return;
      this.lead(node, writer.noted(trace.site(node, "mark")));
    } else {
      if (first && kind === "IfStmt") this.expression(first).branch(first, true);
      if (first && kind === "SwitchStmt") {
        const site = this.expression(first).site(first, "branch", {
          shape: writer.heldShape(first.type),
          isWhole: true,
        });
        editor.wrap(first, (text) => writer.holding(site, text, first.type));
      }
      for (const child of children.filter(isStatement)) this.statement(child);
    }
  }

  /** A variable is noted after its statement where there is room for that, since a constant must stay one. */
  private declaration(node: Node): void {
    const { editor, writer } = this.within;
    const variables = node.children.filter(({ kind }) => kind === "VarDecl");
    if (variables.length === 0) return;
    const [trace, hasRoom] = [this.open(node), node.parent?.kind === "CompoundStmt"];
    const before: string[] = [];
    const after = variables.flatMap((variable) => {
      const [initial] = variable.children;
      const isPrivate = variable.type.space === "private";
      if (initial && isPrivate) this.expression(initial, trace);
      const isHeld = initial?.kind !== "InitListExpr" && writer.heldShape(variable.type);
      const { site, object } = trace.setting(variable, variable, isPrivate && initial !== undefined);
      if (!initial || !isPrivate) {
        before.push(writer.noted(site), ...(isPrivate ? trace.leaveUnset(variable) : []));
        return [];
      }
      if (!isHeld || (hasRoom && (variable === variables.at(-1) || isConstant(initial))))
        return writer.noted(site, variable.name, { object });
      editor.wrap(initial, (text) => writer.holding(site, text, variable.type, { object }));
      return [];
    });
    if (hasRoom) editor.extend(node, (text) => `${before.join("; ")}; ${text} ${after.join("; ")};`);
  }

  /** An iteration starts with what the loop's head does before it: `i = 0` or `i++`, and the test. */
  private loop(node: Node): void {
    const { table, editor } = this.within;
    const [outer, isFor, body] = [this.loops, node.kind === "ForStmt", bodyOfLoop(node)];
    const [initial, increment] = isFor ? [present(node.children[0]), present(node.children[3])] : [];
    const condition = present(node.children[isFor ? 2 : node.kind === "DoStmt" ? 1 : 0]);
    const head = this.open({ start: node.start, end: node.start + 1 });
    const [entry, lap] = [head.site(node, "loop", { name: "" }), head.site(node, "lap", { name: "" })];
    const { start, end } = node;
    const loop = { start, end, function: table.functionOf(editor.function), entry, lap };
    this.loops = [...outer, table.loops.push(loop) - 1];

    if (initial) this.expression(initial);
    const test = condition && this.expression(condition).branch(condition, true);
    if (node.kind !== "DoStmt") Object.assign(loop, { test });
    if (increment) this.expression(increment);
    const counted = whenTraced([`clw->stop = clw_note_lap(clw->notes, clw->stop, ${table.slotOf(lap)})`]);
    this.lead(node, whenTraced([`clw_note_loop(clw->notes, clw->stop, ${table.slotOf(entry)}, ${table.slotOf(lap)})`]));
    if (increment) this.lead(node, counted);
    const opening = increment ?? (node.kind === "DoStmt" ? undefined : condition);
    if (opening) editor.wrap(opening, (text) => `(${counted}, ${text})`);
    else this.lead(body, counted);
    this.statement(body);
    this.loops = outer;
  }
}
