import { childAfter, childrenOfType, nameOf, type SyntaxNode, spellingOf } from "../syntax/node.ts";
import { quote, Refusal, refuse, required, unsupported } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { VOID } from "../values/types.ts";
import { rangeOf } from "../values/value.ts";
import type { Context } from "./context.ts";
import { translateAny, translateTo } from "./expressions.ts";
import { resolveType, typeNameOf } from "./type-names.ts";
import { declarationOf, declare, lasting } from "./variables.ts";

function declareOne(node: SyntaxNode, typeName: SyntaxNode, isConstant: boolean, context: Context): string {
  const name = nameOf(node);
  if (!name) unsupported(node, `The tuple ${quote(node)}`, "Use separate variables or out parameters.");
  const initialiser = childAfter(node, "=");
  const written = initialiser && expressionOf(initialiser);
  // `new` or a string says more about what is wrong than the variable's type does.
  if (written?.kind === "token" && /creation|string|lambda|stackalloc/.test(written.node.type))
    translateAny(written, context);
  const declared = spellingOf(typeName) === "var" ? undefined : resolveType(typeNameOf(typeName), context);
  const value = written && (declared ? translateTo(declared, written, context) : translateAny(written, context));
  const type = declared ?? value?.type;
  if (!type || type === VOID || (type.kind === "array" && !value)) refuse(node, `\`${name}\` needs an initial value`);
  if (isConstant && !value?.isConstant) refuse(node, `The value of \`${name}\` is not a constant`);
  const fixed = isConstant ? { known: value?.known, isConstant } : value && lasting(context, name, value);
  const space = type.kind === "array" ? value?.space : undefined;
  const variable = declare(context, name, type, { fixed, space, initial: value && rangeOf(value) });
  return `${isConstant ? "const " : ""}${declarationOf(variable)}${value ? ` = ${value.text}` : ""}`;
}

/** Declares each variable of a declaration, and gives their code. */
export function declareLocals(declaration: SyntaxNode, isConstant: boolean, context: Context): string[] {
  const declarators = childrenOfType(declaration, "variable_declarator");
  return declarators.map((node, index) => {
    try {
      return declareOne(node, required(declaration, "type"), isConstant, context);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      for (const failed of declarators.slice(index))
        context.scope.entries.set(nameOf(failed), { kind: "failed", refusal });
      throw refusal;
    }
  });
}
