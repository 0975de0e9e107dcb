import { type BuiltIn, builtIn } from "../library/built-ins.ts";
import { MATH_TYPES } from "../library/constants.ts";
import { systemMethods } from "../library/system.ts";
import type { Member } from "../model/declarations.ts";
import { isMethod } from "../model/members.ts";
import { type Expression, isName } from "../syntax/expression.ts";
import { childrenOfType, field, nameOf, type SyntaxNode } from "../syntax/node.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { type Context, startUnit } from "./context.ts";
import { importedTypes, qualifiedMembers } from "./lookup.ts";

const bare = (at: Expression): Expression => (at.kind === "cast" || at.kind === "group" ? bare(at.operand) : at);

/** `native_sqrt` and `fabs` mean the same as `sqrt` and `abs`. */
const essence = (name: string) => name.replace(/^(native_|half_|f(?=abs|min|max))|_(float|double)$/g, "");

/** Whether a call hands the work to .NET: to the same function, or to one that has no translation. */
function forwards(at: Expression, member: Member, context: Context): boolean {
  if (at.kind !== "call") return false;
  const { target, args } = at;
  if (target.kind !== "name" && target.kind !== "member") return false;
  const owner =
    target.kind === "member"
      ? qualifiedMembers(target, context, isMethod)
      : importedTypes(context).find((type) => systemMethods(type, target.name));
  if (typeof owner !== "string") return false;
  const overloads = systemMethods(owner, target.name);
  if (!overloads) return !MATH_TYPES.has(owner);
  const parameters = childrenOfType(field(member.node, "parameters") ?? member.node, "parameter");
  const passesAll =
    args.length === parameters.length &&
    args.every(({ value }, index) => isName(bare(value), nameOf(parameters[index] as SyntaxNode)));
  return passesAll && overloads.some(({ name }) => essence(name) === essence(member.name));
}

/**
 * The built-in that a method merely declares, so that the C# compiles. One that computes its result itself is a helper
 * like any other, since it may well differ from its namesake.
 */
export function stubbedBuiltIn(member: Member, { program }: Context): BuiltIn | undefined {
  const found = builtIn(member.name);
  const body = field(member.node, "body");
  if (!found || found.role || !body) return found;
  const statements = body.type === "block" ? body.children.slice(1, -1) : [body];
  const last = statements.at(-1);
  if (!last || last.type === "throw_statement") return found;
  const returned = /^(return_statement|arrow_expression_clause)$/.test(last.type) && last.children[1];
  const isPlaceholder = ({ children: [expression] }: SyntaxNode) =>
    /_literal$|^default_/.test(expression?.children[2]?.type ?? "");
  if (!returned || !statements.slice(0, -1).every(isPlaceholder)) return undefined;
  const result = bare(expressionOf(returned));
  const isDummy = result.kind === "name" || (result.kind === "unary" ? result.operand : result).kind === "token";
  return isDummy || forwards(result, member, startUnit(program, member.part, member.node)) ? found : undefined;
}
