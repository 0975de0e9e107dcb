import { isFenceFlag, openClConstant, systemConstant } from "../library/constants.ts";
import { isStatic, type Member } from "../model/declarations.ts";
import type { Found } from "../model/folder.ts";
import { isData, membersIn, membersInScope, sharedSymbols } from "../model/members.ts";
import { type Expression, type ExpressionOf, isToken } from "../syntax/expression.ts";
import { type Span, spellingOf } from "../syntax/node.ts";
import { quote, refuse, unsupported } from "../syntax/refusal.ts";
import { primary } from "../values/code.ts";
import { PURE } from "../values/effects.ts";
import { literal } from "../values/literals.ts";
import { INT } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import { readConstant } from "./constants.ts";
import { type Context, findLocal, type Variable } from "./context.ts";
import { translateAny } from "./expressions.ts";
import { readProperty } from "./helper-calls.ts";
import { getterOf, overrideOf } from "./signatures.ts";
import { findValueType } from "./type-names.ts";
import { reach, readVariable } from "./variables.ts";

export function findVariable(name: string, context: Context): Variable | undefined {
  const entry = findLocal(context, name);
  if (entry?.kind === "failed") throw entry.refusal;
  return entry?.kind === "variable" ? reach(entry, context) : undefined;
}

export function unknownName(at: Span, what: string, name: string, { program: { folder } }: Context): never {
  const broken = folder.files.find(({ error, source }) => error && source !== at.source && source.text.includes(name));
  const unknown = `Unknown ${what} \`${name}\``;
  if (broken) refuse(at, unknown, `${broken.source.name} may declare it, but has a syntax error.`);
  if (folder.symbolClasses.length > 0) refuse(at, unknown);
  refuse(at, `${unknown}, and the folder has no symbol class (SymbolKernel.cs)`, "Add the file that declares it.");
}

function dottedName(expression: Expression): string | undefined {
  if (expression.kind === "name") return expression.name;
  if (expression.kind === "token") {
    return /^(predefined_type|alias_qualified_name)$/.test(expression.node.type)
      ? spellingOf(expression.node)
      : undefined;
  }
  const target = expression.kind === "member" && dottedName(expression.target);
  return target ? `${target}.${expression.name}` : undefined;
}

/** The type that the left side of a dot names, unless it is a value. */
export function typeBeforeDot(target: Expression, context: Context): Found | undefined {
  const { part, program } = context;
  const spelling = dottedName(target);
  if (!spelling) return undefined;
  if (target.kind === "member") {
    const owner = typeBeforeDot(target.target, context);
    if (!owner || (typeof owner !== "string" && membersOf(owner, target.name, context, isData).length > 0))
      return undefined;
  }
  const found = program.folder.findType(spelling, part);
  const isValue = findLocal(context, spelling) ?? dataInScope(spelling, context)[0];
  // A variable may share the name of its enum, and then `Mode.Add` still means the enum.
  return isValue && findValueType(spelling, part, program)?.kind !== "enum" ? undefined : found;
}

const membersOf = (owner: Exclude<Found, string>, name: string, { program, part }: Context, wanted: typeof isData) =>
  membersIn(program.folder, program.folder.lineage(owner), name, part, wanted);

/** The members that `this.name`, `base.name` or `Type.name` can mean, or else the type outside the folder. */
export function qualifiedMembers({ target, name }: ExpressionOf<"member">, context: Context, wanted: typeof isData) {
  const { program, part } = context;
  if (isToken(target, "this") || isToken(target, "base")) {
    const lineage = program.folder.lineage(program.folder.definitionOf(part));
    return membersIn(program.folder, lineage.slice(isToken(target, "base") ? 1 : 0), name, part, wanted);
  }
  const owner = typeBeforeDot(target, context);
  return typeof owner === "object" ? membersOf(owner, name, context, wanted) : owner;
}

/** The types outside the folder that `using static` opens. */
export const importedTypes = ({ program, part }: Context) =>
  program.folder.staticImports(part).flatMap(({ type }) => (typeof type === "string" ? [type] : []));

const dataInScope = (name: string, { program, part }: Context) => membersInScope(program.folder, name, part, isData);

export function requireReachable(member: Member, { program }: Context, at: Span): void {
  const owner = program.folder.definitionOf(member.part);
  if (isStatic(member) || program.lineage.includes(owner) || program.folder.symbolClasses.includes(owner)) return;
  refuse(at, `\`${member.name}\` needs an object of the class ${member.part.name}`, "Make it static.");
}

function readMember([found, rival]: Member[], context: Context, at: Expression): Value | undefined {
  if (!found) return undefined;
  const { folder } = context.program;
  if (rival && !folder.lineage(folder.definitionOf(found.part)).includes(folder.definitionOf(rival.part))) {
    refuse(
      at,
      `\`${found.name}\` is ambiguous: ${found.node.source.name} and ${rival.node.source.name} both declare it`,
    );
  }
  requireReachable(found, context, at);
  const member = at.kind === "member" && isToken(at.target, "base") ? found : overrideOf(found, context.program);
  return getterOf(member) ? readProperty(member, context, at) : readConstant(member, context, at);
}

const fenceFlag = (name: string): Value => ({ ...primary(name), type: INT, effects: PURE, range: [0n, 255n] });

export function readName(at: ExpressionOf<"name">, context: Context): Value {
  const { name } = at;
  const variable = findVariable(name, context);
  if (variable) return readVariable(variable, context);
  if (isFenceFlag(name)) return fenceFlag(name);
  return (
    readMember(dataInScope(name, context), context, at) ??
    importedTypes(context).flatMap((owner) => systemConstant(owner, name) ?? [])[0] ??
    readMember(sharedSymbols(context.program.folder, name, isData), context, at) ??
    openClConstant(name) ??
    unknownName(at, "name", name, context)
  );
}

export function readQualified(at: ExpressionOf<"member">, context: Context): Value {
  if (isFenceFlag(at.name)) return fenceFlag(at.name);
  const members = qualifiedMembers(at, context, isData);
  if (members !== undefined) {
    const value = typeof members === "string" ? systemConstant(members, at.name) : readMember(members, context, at);
    return value ?? unknownName(at, "name", quote(at).slice(1, -1), context);
  }
  const { type, length } = translateAny(at.target, context);
  if (type.kind !== "array" || at.name !== "Length") unsupported(at, `The member ${quote(at)}`);
  if (length !== undefined) return { ...literal(BigInt(length), INT), isConstant: false };
  unsupported(at, quote(at), "An OpenCL pointer has no length. Pass the length as another argument.");
}
