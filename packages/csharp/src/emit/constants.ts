import { isStatic, type Member } from "../model/declarations.ts";
import { fieldWritesOf } from "../model/writes.ts";
import { commentLines, harmless, trailingComment } from "../syntax/comments.ts";
import { childAfter, childOfType, field, lineOf, type Span, type SyntaxNode, textOf } from "../syntax/node.ts";
import { Refusal, refuse, requireDecided, required } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { grouped, primary } from "../values/code.ts";
import { convert, requireConversion } from "../values/convert.ts";
import { PURE } from "../values/effects.ts";
import { literal } from "../values/literals.ts";
import { holds, type Type, underlying } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import { addUsage, type Constant, type Context, type Program, startUnit } from "./context.ts";
import { translate } from "./expressions.ts";
import { tableLines } from "./tables.ts";
import { enumType, resolveType, typeNameOf } from "./type-names.ts";
import { type Line, linesOfComments, originOf } from "./writer.ts";

const MAX_EXPANSIONS = 50;

const placeOf = (at: Span) => `${at.source.name}:${lineOf(at)}`;

function typeOf(member: Member, context: Context): Type {
  const { program, part } = context;
  if (member.kind === "enumerator") return enumType(program.folder.definitionOf(part), program);
  const typed = childOfType(member.declaration, "variable_declaration") ?? member.declaration;
  return resolveType(typeNameOf(required(typed, "type")), context);
}

function requireUnchanging(member: Member, type: Type, { folder }: Program, at: Span): void {
  const { name, modifiers } = member;
  if (member.kind === "enumerator" || modifiers.includes("const")) return;
  const hint = "Pass it to Run as an argument, or make it const.";
  const isReadOnly =
    member.kind === "field" ? modifiers.includes("readonly") : !/\b(set|init)\b/.test(textOf(member.node));
  if (!isStatic(member) && !isReadOnly) refuse(at, `The ${member.kind} \`${name}\` can differ between objects`, hint);
  const write = fieldWritesOf(folder).of(member, type.kind === "array");
  if (write) refuse(at, `\`${name}\` is not a constant: ${placeOf(write)} can change it`, hint);
}

/** Static fields get their values from the top down, and one that is read too early is still zero. */
function requireOrder(member: Member, { unit, program }: Context): void {
  const owner = program.folder.definitionOf(member.part);
  for (const read of isStatic(member) ? unit.usage.statics : []) {
    const isEarlier = read.part === member.part && read.node.start < member.node.start;
    if (isEarlier || program.folder.definitionOf(read.part) !== owner) continue;
    const message = `The value of \`${member.name}\` depends on \`${read.name}\`, which C# may initialise after it`;
    refuse(member.node, message, `Move \`${read.name}\` above it, or make both const.`);
  }
  if (unit.usage.asksWorkItem || unit.usage.writesArrays) {
    refuse(member.node, `The value of \`${member.name}\` cannot depend on the work-item`);
  }
}

function nextEnumerator(member: Member, type: Type, { program }: Context): Value {
  const earlier = member.part.members.slice(0, member.part.members.indexOf(member));
  requireDecided({ ...member.node, start: member.part.node.start });
  const anchor = earlier.findLastIndex(({ node }) => field(node, "value"));
  const counted = earlier[anchor];
  const start = counted ? BigInt(constantOf(counted, program, member.node).value.known ?? 0) : -1n;
  const known = start + BigInt(earlier.length - anchor);
  if (!holds(type, [known, known])) refuse(member.node, `\`${member.name}\` is too large for its enum`);
  return literal(known, type);
}

function scalarValue(member: Member, type: Type, initialiser: SyntaxNode, context: Context): Value {
  const written = translate(expressionOf(initialiser), context);
  return convert(requireConversion(written, member.kind === "enumerator" ? underlying(type) : type, initialiser), type);
}

function define(member: Member, program: Program, at: Span): Constant {
  requireDecided(member.declaration);
  const context = startUnit(program, member.part, member.declaration);
  const type = typeOf(member, context);
  requireUnchanging(member, type, program, at);
  const initialiser = childAfter(member.node, "=");
  if (!initialiser && member.kind !== "enumerator") {
    refuse(at, `The ${member.kind} \`${member.name}\` has no initial value`, "Give it one, or pass it to Run.");
  }
  const name = program.names.request(
    member.kind === "enumerator" ? `${type.name}_${member.name}` : member.name,
    "global",
  );
  const isConstant = member.kind === "enumerator" || member.modifiers.includes("const");
  const value: Value = { ...primary(name), type, effects: PURE, isConstant };
  let lines: Line[];
  if (initialiser && type.kind === "array") {
    const table = tableLines(name, type, initialiser, context);
    lines = table.lines;
    Object.assign(value, { space: "constant", length: table.length });
  } else {
    const exact = initialiser ? scalarValue(member, type, initialiser, context) : nextEnumerator(member, type, context);
    if (isConstant && !exact.isConstant) refuse(member.node, `The value of \`${member.name}\` is not a constant`);
    if (exact.effects.writes.length > 0) refuse(member.node, `The value of \`${member.name}\` has side effects`);
    // A macro is expanded and computed at each use, so a costly one gets its value now if that is known.
    const isCostly = /[a-z@]\(/.test(exact.text) || context.unit.expansions > MAX_EXPANSIONS;
    const folded = exact.known !== undefined && isCostly ? literal(exact.known, type) : undefined;
    if (folded) context.unit.expansions = 0;
    const comment = folded && initialiser && harmless(`// ${textOf(initialiser).replace(/\s+/g, " ")}`);
    const code = `#define ${name} ${grouped(folded ?? exact).text}`;
    lines = [{ depth: 0, code, comment, origin: originOf(member.node) }];
    value.known = exact.known;
  }
  requireOrder(member, context);
  const [trailing, last] = [trailingComment(member.declaration), lines.at(-1)];
  if (trailing && last) last.comment = commentLines(trailing)[0];
  for (const line of [...linesOfComments(member.comments), ...lines]) program.constantLines.push(line);
  if (!isConstant) context.unit.usage.statics.add(member);
  return { value, usage: context.unit.usage, expansions: context.unit.expansions + 1 };
}

function constantOf(member: Member, program: Program, at: Span): Constant {
  const known = program.constants.get(member);
  if (known === "in progress") refuse(at, `The value of \`${member.name}\` depends on itself`);
  if (known instanceof Refusal) throw known;
  if (known) return known;
  program.constants.set(member, "in progress");
  try {
    const constant = define(member, program, at);
    program.constants.set(member, constant);
    return constant;
  } catch (error) {
    if (error instanceof Refusal) program.constants.set(member, error);
    throw error;
  }
}

/** Reads a const, an enum's member, or a field or property that keeps its initial value. */
export function readConstant(member: Member, context: Context, at: Span): Value {
  const { value, usage, expansions } = constantOf(member, context.program, at);
  context.unit.expansions += expansions;
  addUsage(context, usage);
  // Inside an enum, its members are plain integers.
  return member.kind === "enumerator" && member.part === context.part ? convert(value, underlying(value.type)) : value;
}
