import type { Member } from "../model/declarations.ts";
import { type ExpressionOf, isToken } from "../syntax/expression.ts";
import { nameOf, type Span } from "../syntax/node.ts";
import { refuse, requireDecided } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { called } from "../values/code.ts";
import { convert, leaveToC } from "../values/convert.ts";
import { ARRAYS, merge, type Storage } from "../values/effects.ts";
import { literal } from "../values/literals.ts";
import { derived, type Value } from "../values/value.ts";
import { complete, type Offered, offer, type Passed, withCallEffects } from "./arguments.ts";
import { callBuiltIn } from "./built-in-calls.ts";
import { addUsage, type Context, type LocalFunction, startUnit } from "./context.ts";
import { translateTo } from "./expressions.ts";
import { type Callee, calleeOf, functionFor, resultTypeOf } from "./functions.ts";
import { requireReachable } from "./lookup.ts";
import { chooseMethod } from "./methods.ts";
import { bestOverload, type Match, noOverload } from "./overloads.ts";
import { Sequence } from "./sequence.ts";
import { openEnded, overrideOf, type Parameter, parametersOf, requireClosed } from "./signatures.ts";
import { stubbedBuiltIn } from "./stubs.ts";
import { addressOfVariable, reach, readVariable, storageOf } from "./variables.ts";

type Call = ExpressionOf<"call">;

/** Evaluates the arguments in the order written, and lists them in the parameters' order with the defaults. */
function arrange(
  match: Match<{ parameters: Parameter[] }>,
  args: Offered[],
  declaring: Context,
  context: Context,
  call: Call,
) {
  const sequence = new Sequence(context);
  const passed = match.targets.map(({ type }, at) => complete(args[at] as Offered, type, context));
  const values = sequence.inOrder(...passed.map(({ value }) => value));
  const arranged = match.chosen.parameters.map((parameter): Passed => {
    const index = (match.targets as Parameter[]).indexOf(parameter);
    const [argument, value, { type, fallback }] = [passed[index], values[index], parameter];
    if (argument && value) return { ...argument, value };
    if (!type || !fallback) noOverload(parameter.name, args, call);
    const written = expressionOf(fallback);
    const { known } = translateTo(type, written, declaring);
    if (known === undefined) refuse(fallback, "A default value must be a constant");
    return { at: { ...written, value: written }, value: literal(known, type) };
  });
  return { arranged, sequence };
}

function invoke(callee: Callee, args: Passed[], context: Context, at: Span): Value {
  const parameters = parametersOf(callee.node, callee.part, context.program);
  const translated = functionFor(
    callee,
    args.map(({ value }) => (value.type.kind === "array" ? value.space : undefined)),
    context.program,
    at,
  );
  addUsage(context, translated.usage);
  const references: Storage[] = args.flatMap(({ storage }) => storage ?? []);
  const operands = args.map(({ value, storage }, index) =>
    storage ? value : leaveToC(value, parameters[index]?.type ?? value.type),
  );
  for (const { outer, isReference } of translated.captured) {
    const variable = reach(outer, context);
    operands.push(isReference ? addressOfVariable(variable, at) : readVariable(variable, context));
    if (isReference) references.push(storageOf(variable));
  }
  const result = derived(resultTypeOf(callee, context.program), called(translated.name, operands), ...operands);
  if (operands.some(({ space }) => space === "global"))
    result.effects = merge(result.effects, { reads: [ARRAYS], writes: [] });
  return withCallEffects(result, references, !!translated.usage.writesArrays, context);
}

export const readProperty = (member: Member, context: Context, at: Span) => invoke(calleeOf(member), [], context, at);

export function callMethod(methods: Member[], at: Call, context: Context): Value {
  const { program } = context;
  for (const method of methods) requireDecided({ ...method.node, end: method.node.start + 1 });
  const args = at.args.map((argument) => offer(argument, context));
  // A generic stub gives no types, so the call is that of an undeclared built-in.
  const [generic] = methods.map((method) => openEnded(method.node) && stubbedBuiltIn(method, context));
  if (generic && methods.length === 1) return callBuiltIn(generic, args, context, at);
  const match = chooseMethod(methods, args, program, at);
  const { member: declared, parameters } = match.chosen;
  const member =
    at.target.kind === "member" && isToken(at.target.target, "base") ? declared : overrideOf(declared, program);
  const { arranged, sequence } = arrange(match, args, startUnit(program, declared.part, declared.node), context, at);
  const builtIn = stubbedBuiltIn(member, context);
  if (!builtIn) {
    requireReachable(member, context, at);
    return sequence.finish(invoke(calleeOf(member), arranged, context, at));
  }
  const converted = arranged.map(({ at, value, storage }, index) => ({
    at: { ...at, name: undefined },
    // A dimension is a small number, whatever type the declaration gives it.
    value: storage || builtIn.role === "query" ? value : convert(value, parameters[index]?.type ?? value.type),
    storage,
  }));
  return sequence.finish(callBuiltIn(builtIn, converted, context, at, resultTypeOf(calleeOf(member), program)));
}

export function callLocalFunction(local: LocalFunction, at: Call, context: Context): Value {
  const { node, comments, context: declaring } = local;
  requireClosed(node);
  const args = at.args.map((argument) => offer(argument, context));
  const candidate = { parameters: parametersOf(node, declaring.part, context.program) };
  const match = bestOverload([candidate], args, at) ?? noOverload(nameOf(node), args, at);
  const { arranged, sequence } = arrange(match, args, declaring, context, at);
  const callee = { identity: local, node, comments, part: declaring.part, around: declaring };
  return sequence.finish(invoke(callee, arranged, context, at));
}
