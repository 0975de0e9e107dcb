import type { Member, Part } from "../model/declarations.ts";
import { field, nameOf, type Span, type SyntaxNode } from "../syntax/node.ts";
import { refuse, requireDecided, required, unsupported } from "../syntax/refusal.ts";
import { BOOL, type Type } from "../values/types.ts";
import type { Space } from "../values/value.ts";
import { type Context, type Program, startUnit, type Translated } from "./context.ts";
import { getterOf, parametersOf, requireClosed } from "./signatures.ts";
import { writeBody } from "./statements.ts";
import { resolveType, typeNameOf } from "./type-names.ts";
import { declarationOf, declare, lasting } from "./variables.ts";
import { BLANK, type Line, linesOfComments, originOf, Writer } from "./writer.ts";

/** A method, a computed property or a local function. */
export interface Callee {
  identity: object;
  node: SyntaxNode;
  body?: SyntaxNode;
  part: Part;
  comments: Span[];
  /** Where a local function is declared. */
  around?: Context;
}

const LINE_WIDTH = 110;

export const calleeOf = (member: Member): Callee => ({ ...member, identity: member, body: getterOf(member) });

export function resultTypeOf({ node, part }: Callee, program: Program): Type {
  const name = field(node, "returns") ?? required(node, "type");
  const type = resolveType(typeNameOf(name), { part, program });
  return type.kind === "array" ? unsupported(name, "A function that returns an array") : type;
}

function declareParameters({ node }: Callee, spaces: (Space | undefined)[] | "kernel", context: Context): Line[] {
  const isKernel = spaces === "kernel";
  return parametersOf(node, context.part, context.program).map(({ node, name, modifier }, index) => {
    const type = resolveType(typeNameOf(required(node, "type")), context);
    if (modifier === "in") unsupported(node, "An `in` parameter", "Pass it by value, or with ref.");
    if (modifier && isKernel)
      refuse(node, `A kernel's argument cannot be \`${modifier}\``, "Use an array of one element.");
    const traits = {
      space: isKernel ? (type.kind === "array" ? "global" : undefined) : spaces[index],
      isReference: !!modifier,
      isByte: isKernel && type === BOOL,
      fixed: modifier ? undefined : lasting(context, name),
    };
    const variable = declare(context, name, type, traits, isKernel ? "argument" : "local");
    return { depth: 2, code: declarationOf(variable), origin: originOf(node) };
  });
}

function header(start: string, parameters: Line[], at: Span, { names }: Program): Line[] {
  const code = `${start}(${parameters.map(({ code }) => code).join(", ") || "void"}) {`;
  if (names.preview(code).length <= LINE_WIDTH) return [{ depth: 0, code, origin: originOf(at) }];
  const ended = parameters.map((line) => ({ ...line, code: line.code + (line === parameters.at(-1) ? ") {" : ",") }));
  return [{ depth: 0, code: `${start}(`, origin: originOf(at) }, ...ended];
}

/** Translates a function for pointers into these address spaces, or as the kernel itself. */
export function writeFunction(callee: Callee, spaces: (Space | undefined)[] | "kernel", program: Program): Translated {
  const { node, part, around, body = field(node, "body") } = callee;
  const named = required(node, "name");
  requireDecided(node);
  requireClosed(node);
  if (!body) refuse(named, `\`${nameOf(node)}\` has no body to translate`);
  const result = resultTypeOf(callee, program);
  const context = startUnit(program, part, around?.unit.code ?? node, result, around?.scope);
  const { usage, captures, temporaries } = context.unit;
  const name = spaces === "kernel" ? "Run" : program.names.request(nameOf(node), "global");
  const parameters = declareParameters(callee, spaces, context);
  const writer = new Writer(node.start);
  writeBody(body, context, writer);
  writer.commentsUpTo(node, node.end);

  const start = `${spaces === "kernel" ? "kernel " : ""}${result.cl} ${name}`;
  const added = [...captures.values()].map((variable) => ({ depth: 2, code: declarationOf(variable) }));
  const lines = [
    ...linesOfComments(callee.comments),
    ...header(start, [...parameters, ...added], named, program),
    ...temporaries.map((code) => ({ depth: 1, code })),
    ...writer.lines,
    { depth: 0, code: "}", origin: originOf({ ...node, start: node.end - 1 }) },
    BLANK,
  ];
  for (const line of lines) program.functionLines.push(line);
  return { name, usage, captured: [...captures].map(([outer, { isReference }]) => ({ outer, isReference })) };
}

/** OpenCL C 1.2 has no pointer that fits every address space, so a function is repeated for each mix that it gets. */
export function functionFor(callee: Callee, spaces: (Space | undefined)[], program: Program, at: Span): Translated {
  const variants = program.functions.get(callee.identity) ?? new Map<string, Translated | "in progress">();
  program.functions.set(callee.identity, variants);
  const key = spaces.join();
  const known = variants.get(key);
  if (known === "in progress") unsupported(at, `The recursive call of \`${nameOf(callee.node)}\``, "Use a loop.");
  if (known) return known;
  variants.set(key, "in progress");
  try {
    const translated = writeFunction(callee, spaces, program);
    variants.set(key, translated);
    return translated;
  } catch (error) {
    variants.delete(key);
    throw error;
  }
}
