import { builtIn } from "../library/built-ins.ts";
import { systemMethods } from "../library/system.ts";
import { isMethod, membersInScope, sharedSymbols } from "../model/members.ts";
import { type ExpressionOf, isToken } from "../syntax/expression.ts";
import { quote, unsupported, unsupportedNode } from "../syntax/refusal.ts";
import type { Value } from "../values/value.ts";
import { offer } from "./arguments.ts";
import { callBuiltIn } from "./built-in-calls.ts";
import { type Context, findLocal } from "./context.ts";
import { translateAny } from "./expressions.ts";
import { callLocalFunction, callMethod } from "./helper-calls.ts";
import { importedTypes, qualifiedMembers, unknownName } from "./lookup.ts";
import { callSystem } from "./system-calls.ts";

type Call = ExpressionOf<"call">;

function callByName(name: string, at: Call, context: Context): Value {
  const { program, part } = context;
  // A variable cannot be called, so one that is named like a function does not hide it.
  const local = findLocal(context, name);
  if (local?.kind === "failed" && !builtIn(name)) throw local.refusal;
  if (local?.kind === "function") return callLocalFunction(local, at, context);
  const methods = membersInScope(program.folder, name, part, isMethod);
  if (methods.length > 0) return callMethod(methods, at, context);
  const owners = importedTypes(context).filter((owner) => systemMethods(owner, name));
  if (owners.length > 0) return callSystem(owners, name, at, context);
  const shared = sharedSymbols(program.folder, name, isMethod);
  if (shared.length > 0) return callMethod(shared, at, context);
  if (name === "nameof") unsupported(at, `The string ${quote(at)}`);
  return callUndeclared(name, at, context);
}

function callUndeclared(name: string, at: Call, context: Context): Value {
  const offerAll = () => at.args.map((argument) => offer(argument, context));
  const found = builtIn(name);
  if (found) return callBuiltIn(found, offerAll(), context, at);
  // What it is given may say more than its name, as the string does in a call of printf.
  if (name === "printf") offerAll();
  unknownName(at.target, "function", name, context);
}

export function call(at: Call, context: Context): Value {
  const { target } = at;
  if (target.kind === "name") return callByName(target.name, at, context);
  if (target.kind === "token" && target.node.type !== "generic_name") unsupportedNode(target.node);
  if (target.kind !== "member") unsupported(at, `The call ${quote(at)}`);
  const found = qualifiedMembers(target, context, isMethod);
  if (Array.isArray(found)) {
    if (found.length > 0) return callMethod(found, at, context);
    const isInherited = isToken(target.target, "this") || isToken(target.target, "base");
    if (isInherited) return callUndeclared(target.name, at, context);
    unknownName(target, "function", target.name, context);
  }
  if (found === undefined) translateAny(target.target, context);
  else if (systemMethods(found, target.name)) return callSystem([found], target.name, at, context);
  // Such as `CL.sqrt(x)`, from a library that is not in the folder.
  else if (builtIn(target.name)) return callUndeclared(target.name, at, context);
  unsupported(at, `The call ${quote(at)}`, "It is no method of this folder, and has no counterpart in OpenCL.");
}
