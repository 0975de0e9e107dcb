// A function's head and first lines. A helper gains the state and its pointers' objects; a kernel sets them up.
import { tokenize } from "../lexer/index.ts";
import { childOf, type Node, nodesIn } from "../tree/nodes.ts";
import type { FunctionDeclaration } from "../tree/tree.ts";
import { Unsupported } from "../tree/types.ts";
import { FunctionEditor, helperName, RESULT_OBJECT } from "./function-editor.ts";
import { pointeeSize, remembered } from "./objects.ts";
import type { Probe } from "./probe.ts";
import type { WatchedProgram } from "./program.ts";
import { spaceCode } from "./runtime.ts";
import { hasObject } from "./scope.ts";

export const parametersOf = (node: Node) => node.children.filter(({ kind }) => kind === "ParmVarDecl");

/** The text before the name, and that of the parameters. */
function headOf({ tree }: WatchedProgram, declaration: FunctionDeclaration, start: number) {
  const { nameAt, end } = declaration;
  let [depth, open] = [0, 0];
  for (const token of tokenize(tree.text.slice(nameAt, end))) {
    if (token.text === "(" && depth++ === 0) open = nameAt + token.end;
    if (token.text !== ")" || --depth !== 0) continue;
    const list = tree.text.slice(open, nameAt + token.start);
    const own = parametersOf(tree.nodeOf(declaration)).length > 0 ? [list] : [];
    return { before: tree.text.slice(start, nameAt), own, closedAt: nameAt + token.end };
  }
  throw new Unsupported(`${declaration.name} is declared through a typedef`);
}

/** A pragma must stay first in its block. */
const withFirstLines = (body: string, lines: string[]) =>
  body.replace(/^\{(\s*#.*\n)*/, (opening) => `${opening} ${lines.join(" ")} `);

/** All become static: an `inline` function that has grown too large to inline would have no definition. */
export function helperText(
  program: WatchedProgram,
  probes: Probe[],
  declaration: FunctionDeclaration,
  definition: FunctionDeclaration,
  start: number,
): string {
  const node = program.tree.nodeOf(definition);
  const { before, own, closedAt } = headOf(program, declaration, start);
  const described = parametersOf(node).filter(({ type }) => hasObject(type));
  const objects = [
    ...(node.type.kind === "pointer" ? [RESULT_OBJECT] : []),
    ...described.map((_, at) => `clw_given_${at}`),
  ];
  const returned = definition.isKernel ? "void " : before.replace(/\b(static|extern|inline|__inline(__)?)\b/g, "");
  const added = probes.flatMap(({ parameter }) => parameter?.declaration ?? []);
  const head = `CLW_STATIC ${returned}${helperName(definition)}(${["CLW_STATE", ...added, ...objects.map((name) => `CLW_OBJECT ${name}`), ...own].join(", ")})`;
  if (declaration !== definition) return head + program.tree.text.slice(closedAt, declaration.end);

  const body = childOf(node, -1);
  if (
    body.children.some(({ children }) =>
      children.some(({ kind, type }) => kind === "VarDecl" && type.space === "local"),
    )
  )
    throw new Unsupported(`the kernel ${definition.name} has local variables and is called by another`);
  const editor = new FunctionEditor(program, probes, node);
  for (const [at, parameter] of described.entries())
    editor.declarations.push(`${editor.objectBeside(parameter)} = *clw_given_${at};`);
  const text = editor.text(body);
  return `${head}${program.tree.text.slice(closedAt, body.start)}${withFirstLines(text, editor.declarations)}`;
}

function describeParameter(editor: FunctionEditor, parameter: Node, facts: string): string {
  const { name = "", type } = parameter;
  const object = editor.objectBeside(parameter);
  const id = editor.program.object(name, parameter);
  if (type.kind !== "pointer")
    return `${object}.id = ${id}; ${object}.size = ${facts}.x; ${object}.touches = ${facts}.z;`;
  const shadow = type.to.space === "local" ? `clw_reserve(clw, ${facts}.x)` : `${facts}.y`;
  const described = `${object} = clw_describe((ulong)${name}, ${facts}.x, ${id}, ${pointeeSize(type.to)}, ${spaceCode(type.to.space)}, ${shadow}); ${object}.touches = ${facts}.z;`;
  return type.to.space === "constant" ? described : `${described} ${remembered(object)}`;
}

/** The body of a kernel. Its local variables must stay in the outermost block. */
function withLastLines(editor: FunctionEditor, lines: string): string {
  const body = childOf(editor.function, -1);
  if (!lines) return editor.text(body);
  for (const exit of nodesIn(body).filter(({ kind }) => kind === "ReturnStmt"))
    editor.wrap(exit, (text) => `{ ${text.replace(/^return/, "")} goto clw_end; }`);
  return `${editor.text(body).slice(0, -1)} clw_end:; ${lines} }`;
}

export function kernelText(
  program: WatchedProgram,
  probes: Probe[],
  declaration: FunctionDeclaration,
  name: string,
  start: number,
): string {
  const node = program.tree.nodeOf(declaration);
  const { before, own, closedAt } = headOf(program, declaration, start);
  const described = parametersOf(node).filter(({ type }) => hasObject(type));
  const added = [
    "__global uint *clw_record, __global uchar *clw_global_shadow, __global uchar *clw_local_shadow, uint16 clw_launch",
    "__global uint *clw_notes",
    ...described.map((_, at) => `ulong4 clw_given_${at}`),
  ];
  const body = childOf(node, -1);
  const editor = new FunctionEditor(program, probes, node);
  for (const [at, parameter] of described.entries()) {
    const statement = describeParameter(editor, parameter, `clw_given_${at}`);
    editor.declarations.push(statement);
  }
  const text = withLastLines(editor, probes.map((probe) => probe.atEnd?.() ?? "").join(""));
  const objectCount = described.length + body.children.flatMap(({ children }) => children).length;
  const first = [
    `clw_state clw_own = {0}; __private clw_state *clw = &clw_own; clw->notes = clw_notes; CLW_KERNEL_START(${objectCount + 1})`,
    "int clw_is_watched = clw_start(clw, clw_record, clw_global_shadow, clw_local_shadow, clw_launch, CLW_LOCAL_SHADOW); CLW_PROBES_START",
    // PoCL gets a way round a kernel's barriers right only where a barrier comes just before it.
    program.isCollective(node) ? "barrier(CLK_LOCAL_MEM_FENCE);" : "",
    (program.isCollective(node) && probes.find(({ leaveOut }) => leaveOut)?.leaveOut) || "if (!clw_is_watched) return;",
    ...editor.declarations,
  ];
  return `${before}${name}(${[...own, ...added].join(", ")})${program.tree.text.slice(closedAt, body.start)}${withFirstLines(text, first)}`;
}
