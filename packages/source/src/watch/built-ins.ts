// The built-in functions that access memory through a pointer.
import { argumentsOf, childOf, type Node } from "../tree/nodes.ts";
import { bytesOfNumber, SCALAR_BYTES, spell, type Type } from "../tree/types.ts";
import { watchedSteps } from "./accesses.ts";
import { type Mode, sequence } from "./probe.ts";
import { ASYNC_COPY, ATOMIC } from "./program.ts";
import type { Provenance } from "./provenance.ts";
import type { Scope } from "./scope.ts";

export const VECTOR_DATA = /^v(load|store)(a?)(_half)?(\d*)(_rt[ezpn])?$/;
const GIVES_SECOND_RESULT = /^(fract|modf|sincos|frexp|remquo|lgamma_r)$/;
const TOUCHES_NOTHING = /^(to_(global|local|private)|get_fence|__builtin_(assume_aligned|prefetch))$/;

/** Whether a built-in leaves its pointers as they were, or is followed here. */
export const keepsPointers = (name: string) =>
  [VECTOR_DATA, GIVES_SECOND_RESULT, ASYNC_COPY, ATOMIC, /^(printf|prefetch|wait_group_events)$/].some((known) =>
    known.test(name),
  );

const pointeeOf = ({ type }: Node): Type => (type.kind === "pointer" ? type.to : type);

function atomicMode(name: string): Mode {
  if (/_load/.test(name)) return "atomicRead";
  if (/_(store|init|flag_clear)/.test(name)) return "atomicWrite";
  return /xchg|exchange|test_and_set/.test(name) ? "exchange" : "atomic";
}

/** A pointer argument through which the call accesses one element. */
function element(scope: Scope, provenance: Provenance, call: Node, argument: Node, mode: Mode): [Node, string] {
  const [type, address] = [pointeeOf(argument), provenance.through(argument)];
  const alignment = type.kind === "number" ? bytesOfNumber(type) : undefined;
  const { steps, at } = watchedSteps(scope, address.text, address, {
    node: call,
    mode,
    type,
    bytes: `sizeof(${spell(type)})`,
    alignment,
  });
  return [argument, steps.length > 0 ? sequence(steps, `(${spell(argument.type)})${at}`) : address.text];
}

function vectorData(
  scope: Scope,
  provenance: Provenance,
  call: Node,
  [, verb, aligned, half, digits]: string[],
): string {
  const [offset, pointer] = [childOf(call, -2), childOf(call, -1)];
  const [type, address] = [pointeeOf(pointer), provenance.through(pointer)];
  const size = type.kind === "number" ? SCALAR_BYTES[type.scalar] : 1;
  const width = Number(digits || 1);
  const stride = size * (aligned && width === 3 ? 4 : width);
  const data = verb === "store" && !half ? childOf(call, 1) : undefined;
  const value = data && scope.temporary(spell(data.type));
  const moved = `(__${type.space} char *)(${address.text}) + (long)(${scope.value(offset)}) * ${stride}`;
  const mode = verb === "load" ? "read" : "write";
  const facts = {
    node: call,
    mode,
    type,
    bytes: String(size * width),
    alignment: aligned ? stride : size,
    value,
  } as const;
  const { steps, at } = watchedSteps(scope, moved, address, facts);
  const rewritten = scope.spliced(call, [
    [offset, "0"],
    [pointer, sequence(steps, `(${spell(pointer.type)})(${steps.length > 0 ? at : moved})`)],
    ...(data && value ? [[data, value] satisfies [Node, string]] : []),
  ]);
  return sequence([data && `${value} = ${scope.value(data)}`], rewritten);
}

/** A copy that would leave its objects copies nothing. The group's first work-item stands for the whole group. */
function asyncCopy(scope: Scope, provenance: Provenance, call: Node, isStrided: boolean): string {
  const sizes = argumentsOf(call).slice(2, isStrided ? 4 : 3);
  const [count = "", stride] = sizes.map(() => scope.temporary("size_t"));
  const first = sizes.map((size, at) => `${at === 0 ? count : stride} = ${scope.value(size)}`);
  const sides = (["write", "read"] as const).map((mode, index) => {
    const pointer = childOf(call, index + 1);
    const [type, address] = [pointeeOf(pointer), provenance.through(pointer)];
    const hasGaps = isStrided && type.space === "global";
    const bytes = `(${hasGaps ? `(${count} ? (${count} - 1) * ${stride} + 1 : 0)` : count} * sizeof(${spell(type)}))`;
    const watching = { otherwise: `${count} = 0`, observedIf: hasGaps ? "0" : "clw->item == clw->first_item" };
    const { steps, at } = watchedSteps(scope, address.text, address, { node: call, mode, type, bytes }, watching);
    return {
      steps,
      argument: [pointer, `(${spell(pointer.type)})(${steps.length > 0 ? at : address.text})`] satisfies [Node, string],
    };
  });
  const counts = sizes.map((size, at): [Node, string] => [size, at === 0 ? count : (stride ?? "")]);
  const event = childOf(call, -1);
  const withEvent = (text: string) =>
    scope.spliced(call, [...sides.map(({ argument }) => argument), ...counts, [event, text]]);
  const rewritten =
    scope.probes.find(({ copy }) => copy)?.copy?.(withEvent, scope.value(event), scope) ??
    withEvent(scope.value(event));
  return sequence([...first, `${count} *= !clw->idle`, ...sides.flatMap(({ steps }) => steps)], rewritten);
}

export function builtinCall(scope: Scope, provenance: Provenance, call: Node): string | undefined {
  const name = scope.program.builtinOf(call);
  const pointers = argumentsOf(call).filter(({ type }) => type.kind === "pointer");
  if (pointers.length === 0) return undefined;
  const vector = VECTOR_DATA.exec(name);
  if (vector) return vectorData(scope, provenance, call, vector);
  if (ASYNC_COPY.test(name)) return asyncCopy(scope, provenance, call, name.includes("strided"));
  const modes: Mode[] = ATOMIC.test(name)
    ? [atomicMode(name), "update"]
    : GIVES_SECOND_RESULT.test(name)
      ? ["write"]
      : [];
  if (!keepsPointers(name) && !TOUCHES_NOTHING.test(name))
    for (const check of ["bounds", "races", "uninitialised"] as const)
      scope.program.skipped.set(check, `what ${name} does through its pointers is not followed`);
  if (modes.length === 0) return undefined;
  return scope.spliced(
    call,
    pointers.map((pointer, at) => element(scope, provenance, call, pointer, modes[at] ?? "read")),
  );
}
