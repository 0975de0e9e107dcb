// A barrier that only some work-items reach can hang a GPU, and on PoCL the others just follow the first. So here every
// work-item goes through every barrier, and one that should not be there is idle: it skips all else, and is reported.
import {
  ancestorsOf,
  argumentsOf,
  bodyOfLoop,
  childOf,
  isAssignment,
  isConstant,
  isLoop,
  isUpdate,
  type Node,
  nodesIn,
} from "../../tree/nodes.ts";
import { hasName, isNamed, spell } from "../../tree/types.ts";
import type { Editor, Probe } from "../probe.ts";
import { BARRIER, type WatchedProgram } from "../program.ts";
import { FLAGS } from "../record.ts";

/** Each vote writes its own number, in one of two sets of words, so that one barrier is enough. */
const RUNTIME = `
#define CLW_SOME_ACTIVE 1
#define CLW_SOME_IDLE 2
CLW uint clw_vote(CLW_STATE) {
  uint turn = ++clw->turn;
  volatile __local uint *votes = clw->votes + 2 * (turn & 1);
  votes[clw->idle != 0] = turn;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return (votes[0] == turn ? CLW_SOME_ACTIVE : 0) | (votes[1] == turn ? CLW_SOME_IDLE : 0);
}

CLW uint clw_meet(CLW_STATE, uint site) {
  uint who = clw_vote(clw);
  if (clw->idle && who & CLW_SOME_ACTIVE) clw_fault(clw, site, ${FLAGS.wild}, 0, 0, 0, 0);
  return who;
}`;

const START = `__local uint clw_votes[4]; clw->votes = clw_votes;
if (clw->item == clw->first_item) clw_votes[0] = clw_votes[1] = clw_votes[2] = clw_votes[3] = 0;`;

/** Why the barriers of a function cannot be lined up, if so. */
function obstacleIn(node: Node, program: WatchedProgram): string | undefined {
  if (node.kind === "GotoStmt" && [...ancestorsOf(node)].some((above) => program.isCollective(above)))
    return "a function with a barrier has a goto";
  if (!program.isCollective(node)) return undefined;
  if (node.kind === "SwitchStmt") return "a barrier lies in a switch";
  const isLazy = /^(&&|\|\||,)$/.test(node.opcode ?? "") || /ConditionalOperator$|^StmtExpr$/.test(node.kind);
  return isLazy && node.children.slice(node.kind === "StmtExpr" ? 0 : 1).some((part) => program.isCollective(part))
    ? "a barrier is reached from within ?:, && or ||"
    : undefined;
}

const targetOf = (jump: Node) =>
  [...ancestorsOf(jump)].find((above) =>
    jump.kind === "ReturnStmt"
      ? above.kind === "FunctionDecl"
      : isLoop(above) || (jump.kind === "BreakStmt" && above.kind === "SwitchStmt"),
  );

/** The statements of one function that has barriers. `clw->idle` says which construct a work-item is waiting to leave. */
class Lockstep {
  private result?: string;
  private readonly addressed: Set<Node>;
  private readonly changing: Set<Node | undefined>;

  constructor(
    private readonly program: WatchedProgram,
    private readonly editor: Editor,
    private readonly passed: (flags: string) => string,
  ) {
    const operandsOf = (picks: (node: Node) => boolean) =>
      nodesIn(editor.function)
        .filter(picks)
        .flatMap((node) => nodesIn(childOf(node)).find(({ variable }) => variable)?.variable ?? []);
    this.addressed = new Set(operandsOf(({ kind, opcode }) => kind === "UnaryOperator" && opcode === "&"));
    this.changing = new Set(operandsOf((node) => isAssignment(node) || isUpdate(node)));
  }

  body(): string {
    const { function: node } = this.editor;
    const hasResult = !isNamed(node.type, /^void$/);
    if (hasResult) this.result = this.editor.temporary(spell(node.type));
    const statements = childOf(node, -1).children.map((child) => this.statement(child));
    return `{ ${statements.join("\n")} ${this.wake(this.codeOf(node))} ${hasResult ? `return ${this.result};` : ""} }`;
  }

  /** Different for each construct and each way to wait in it. */
  private codeOf = (node: Node, way = 0) => 4 * (node.start + 1) + way;
  private wake = (code: number) => `if (clw->idle == ${code}) clw->idle = 0;`;

  private statement(node: Node): string {
    const { kind, children } = node;
    if (kind === "DeclStmt") {
      const hoisted = this.hoisted(node);
      for (const variable of children) for (const initial of variable.children) this.skipWhenIdle(initial);
      const isPlain = (variable: Node) =>
        variable.type.kind === "number" && variable.type.space === "private" && !this.addressed.has(variable);
      if (children.every(isPlain) && children.some((variable) => this.changing.has(variable)))
        this.editor.qualify(node, "CLW_OWN");
      return `${hoisted} ${this.editor.text(node)}`;
    }
    if (!this.program.isCollective(node)) return this.whenActive(node);
    const led = (text: string) => `{ ${this.editor.leadOf(node)} ${text} }`;
    if (kind === "CompoundStmt") return led(children.map((child) => this.statement(child)).join("\n"));
    if (kind === "AttributedStmt") return led(this.statement(childOf(node, -1)));
    if (kind === "IfStmt") return led(this.branch(node));
    return isLoop(node) ? led(this.loop(node)) : `{ ${this.hoisted(node)} ${this.whenActive(node)} }`;
  }

  /** A jump out of the statement makes the work-item idle until it gets to where the jump leads. */
  private whenActive(node: Node): string {
    const label = this.program.newName();
    const jumps = nodesIn(node).filter(({ kind }) => /^(Return|Break|Continue)Stmt$/.test(kind));
    const leaving = jumps.flatMap((jump) => {
      const target = targetOf(jump);
      return target && this.program.isCollective(target) ? { jump, target } : [];
    });
    for (const { jump, target } of leaving) {
      const code = this.codeOf(target, jump.kind === "ContinueStmt" ? 1 : 0);
      this.editor.wrap(jump, (text) => {
        const value = text.replace(/^(return|break|continue)/, "");
        return `{ ${this.result && jump.children[0] ? `${this.result} = ` : ""}${value} clw->idle = ${code}; goto ${label}; }`;
      });
    }
    return `{ if (!clw->idle) { ${this.editor.value(node)} } ${leaving.length > 0 ? `${label}:;` : ""} }`;
  }

  private skipWhenIdle(node: Node): void {
    if (node.kind === "InitListExpr") return void node.children.map((child) => this.skipWhenIdle(child));
    const isOpaque = node.type.kind === "array" || isNamed(node.type, /^(image|sampler_t|event_t|$)/);
    if (isOpaque || isConstant(node) || !hasName(node.type)) return;
    const type = spell(node.type);
    const [nothing, cast] = node.type.kind === "record" ? ["{}", ""] : ["0", `(${type})`];
    this.editor.wrap(node, (text) => `(clw->idle ? (${type})${nothing} : ${cast}(${text}))`);
  }

  /** Statements that make, for all work-items, the collective calls within a node. Their results take their places. */
  private hoisted(node: Node): string {
    if (!this.program.isCollective(node)) return "";
    const inner = node.children.map((child) => this.hoisted(child)).join(" ");
    const helper = this.program.helperOf(node);
    const name = this.program.builtinOf(node);
    const isOwn = helper
      ? this.program.isCollective(this.program.tree.nodeOf(helper))
      : /^(barrier|work_group_|wait_group_events)/.test(name);
    if (!isOwn) return inner;
    const result = isNamed(node.type, /^void$/) ? undefined : this.editor.temporary(spell(node.type));
    if (helper) for (const argument of argumentsOf(node)) this.skipWhenIdle(argument);
    const call = BARRIER.test(name) ? "" : `${result ? `${result} = ` : ""}${this.editor.text(node)};`;
    const flags = BARRIER.test(name) ? this.editor.value(childOf(node, 1)) : "";
    this.editor.replace(node, result ?? "(void)0");
    if (helper) return `${inner} ${call}`;
    const site = this.program.site({
      check: "divergence",
      node,
      explain: (_, { item }) => ({
        message: `barrier divergence: ${item()} does not reach this ${BARRIER.test(name) ? "barrier" : `call of ${name}`}, while others of its work-group do`,
        hint: "All work-items of a group must reach each barrier, or none. Look for a return or a condition above it.",
      }),
    });
    return flags
      ? `${inner} if (clw_meet(clw, ${site}) & CLW_SOME_ACTIVE) { ${this.passed(flags)}; }`
      : `${inner} if (clw_meet(clw, ${site}) == CLW_SOME_ACTIVE) { ${call} }`;
  }

  private idleUnless(condition: Node, code: number): string {
    return `${this.hoisted(condition)} if (!clw->idle && !(${this.editor.value(condition)})) clw->idle = ${code};`;
  }

  private branch(node: Node): string {
    const [skips, hasTaken] = [this.codeOf(node), this.codeOf(node, 1)];
    const first = `${this.idleUnless(childOf(node), skips)} { ${this.statement(childOf(node, 1))} }`;
    const otherwise = node.children[2];
    if (!otherwise) return `{ ${first} ${this.wake(skips)} }`;
    const turn = `if (!clw->idle) clw->idle = ${hasTaken}; ${this.wake(skips)}`;
    return `{ ${first} ${turn} { ${this.statement(otherwise)} } ${this.wake(hasTaken)} }`;
  }

  /** It goes on while any work-item is in it. */
  private loop(node: Node): string {
    const [hasLeft, continues] = [this.codeOf(node), this.codeOf(node, 1)];
    const present = (part?: Node) => (part?.kind ? part : undefined);
    const isFor = node.kind === "ForStmt";
    const [initial, increment] = isFor ? [present(node.children[0]), present(node.children[3])] : [];
    const condition = present(node.children[isFor ? 2 : node.kind === "DoStmt" ? 1 : 0]);
    const effect = (part?: Node) => (part ? `${this.hoisted(part)} if (!clw->idle) ${this.editor.value(part)};` : "");
    const start = initial?.kind === "DeclStmt" ? this.statement(initial) : effect(initial);
    const test =
      () => `${condition ? this.idleUnless(condition, hasLeft) : ""} if (clw_lap(clw)) clw->idle = clw->idle ? clw->idle : ${hasLeft};
      if (!(clw_vote(clw) & CLW_SOME_ACTIVE)) break;`;
    const lap = () => `{ ${this.statement(bodyOfLoop(node))} } ${this.wake(continues)} ${effect(increment)}`;
    const parts = node.kind === "DoStmt" ? [lap(), test()] : [test(), lap()];
    return `{ ${start} for (;;) { ${parts.join(" ")} } ${this.wake(hasLeft)} }`;
  }
}

/** Barriers that some work-items of a group reach and others do not. `others` are told of each barrier that is passed. */
export function divergence(program: WatchedProgram, others: Probe[]): Probe {
  const obstacle = program.nodes.map((node) => obstacleIn(node, program)).find(Boolean);
  if (obstacle) program.skipped.set("divergence", obstacle);
  if (obstacle || !program.nodes.some((node) => program.isCollective(node))) return {};
  const passed = (flags: string) => others.flatMap((probe) => probe.barrier?.(flags) ?? []).join(", ");
  return {
    fields: "uint turn; __local uint *votes;",
    runtime: () => RUNTIME,
    atStart: () => START,
    leaveOut: "clw->idle = !clw_is_watched;",
    rule: (node, editor) =>
      node.parent === editor.function && node.kind === "CompoundStmt" && program.isCollective(node)
        ? new Lockstep(program, editor, passed).body()
        : undefined,
  };
}
