import { childOf, type Node } from "../tree/nodes.ts";
import { bytesOfNumber, type NumberType, pointerTo, SCALAR_BYTES, spell, type Type } from "../tree/types.ts";
import { type Access, type Editor, isRead, type Mode, type Place } from "./probe.ts";
import type { Address, Provenance } from "./provenance.ts";
import { safePlace, spaceCode } from "./runtime.ts";
import type { Scope } from "./scope.ts";

type Part = [offset: number, bytes: number];

interface Watching {
  /** The ranges that are really touched, as offsets and sizes; by default all. */
  parts?: Part[];
  /** Replaces turning the address to a safe place. */
  otherwise?: string;
  /** A condition for telling the observers. */
  observedIf?: string;
}

function joined(parts: Part[]): Part[] {
  const runs: Part[] = [];
  for (const [offset, bytes] of parts.toSorted(([a], [b]) => a - b)) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === offset) last[1] += bytes;
    else runs.push([offset, bytes]);
  }
  return runs;
}

/** Steps that leave an access's address in `at`, guarded and observed; none if no probe cares for it. */
export function watchedSteps(
  scope: Scope,
  pointer: string,
  address: Address,
  facts: Omit<Access, "at" | "object" | "variable">,
  { parts, otherwise, observedIf }: Watching = {},
): { steps: string[]; at: string } {
  const { program, probes } = scope;
  const { space } = facts.type;
  const [at, object] = [program.newName(), program.newName()];
  const access: Access = { ...facts, at, object, variable: address.variable };
  const guards = probes.flatMap((probe) => probe.guard?.(access) ?? []);
  const touched = (ranges?: Part[]) =>
    ranges?.map(([offset, bytes]) => ({ ...access, at: `(${at} + ${offset})`, bytes: String(bytes) })) ?? [access];
  const observers = probes.flatMap((probe) =>
    touched(parts && probe.joinsComponents ? joined(parts) : parts).flatMap((part) => probe.observe?.(part) ?? []),
  );
  if (!address.source || guards.length + observers.length === 0) return { steps: [], at };

  const source = address.source();
  scope.declarations.push(`__${space} char *${at}; clw_object ${object};`);
  const found = address.variable ? source.object : `CLW_FIND(${source.object}, ${at}, ${spaceCode(space)})`;
  const observed = `(${[...observers, 0].join(", ")})`;
  const passed = observedIf ? `(${observedIf} ? ${observed} : 0)` : observed;
  const turned = () =>
    `${at} = ${program.define(`clw_safe_${space}`, safePlace(space))}(clw, &${object}, ${at}, ${facts.bytes}, ${Number(isRead(facts.mode))})`;
  const checked = guards.length > 0 ? `${guards.join(" && ")} ? ${passed} : (${otherwise ?? turned()}, 0)` : passed;
  return { steps: [...source.steps, `${at} = (__${space} char *)(${pointer})`, `${object} = ${found}`, checked], at };
}

export const findingMacro = (isNeeded: boolean) =>
  `#define CLW_FIND(object, at, space) ${isNeeded ? "clw_find(clw, object, (ulong)at, space)" : "object"}`;

/** The components that a swizzle such as `xy`, `s3a` or `odd` picks. */
function picked(lanes: number[], swizzle: string): number[] {
  const half = Math.ceil(lanes.length / 2);
  if (swizzle === "lo" || swizzle === "hi") return swizzle === "lo" ? lanes.slice(0, half) : lanes.slice(half);
  if (swizzle === "even" || swizzle === "odd") return lanes.filter((_, at) => at % 2 === Number(swizzle === "odd"));
  const indices = /^s/i.test(swizzle)
    ? [...swizzle.slice(1)].map((digit) => Number.parseInt(digit, 16))
    : [...swizzle].map((letter) => "xyzwrgba".indexOf(letter) % 4);
  return indices.flatMap((at) => lanes[at] ?? []);
}

const isVector = (type: Type): type is NumberType => type.kind === "number" && type.width > 1;

/** A vector's components have no address, so what is accessed is the whole vector, with the components that follow it. */
function unitOf(
  scope: Scope,
  provenance: Provenance,
  node: Node,
  mode: Mode,
): { address: Address; type: Type; suffix: string; lanes?: number[]; component?: string; steps: string[] } {
  const base = node.children[0];
  if (node.kind === "ParenExpr") return unitOf(scope, provenance, childOf(node), mode);
  if (base && node.kind === "ArraySubscriptExpr" && isVector(base.type)) {
    const unit = unitOf(scope, provenance, base, mode);
    const index = scope.temporary("long");
    const step = `${index} = ${provenance.checkedIndex(node, childOf(node, 1), base.type.width, mode)}`;
    return {
      ...unit,
      suffix: `${unit.suffix}[${index}]`,
      component: unit.suffix ? undefined : index,
      steps: [...unit.steps, step],
    };
  }
  if (!base || node.kind !== "ExtVectorElementExpr")
    return { address: provenance.address(node, mode), type: node.type, suffix: "", steps: [] };
  const pointed = base.type.kind === "pointer" && { ...provenance.through(base), type: base.type.to };
  const unit = pointed
    ? {
        address: { ...pointed, text: `*(${pointed.text})` },
        type: pointed.type,
        suffix: "",
        lanes: undefined,
        steps: [],
      }
    : unitOf(scope, provenance, base, mode);
  const swizzle = /\w+$/.exec(scope.program.tree.sourceOf(node))?.[0] ?? "";
  const all = Array.from({ length: unit.type.kind === "number" ? unit.type.width : 0 }, (_, at) => at);
  return { ...unit, suffix: `${unit.suffix}.${swizzle}`, lanes: picked(unit.lanes ?? all, swizzle) };
}

function partsOf(type: Type, lanes?: number[]): Watching["parts"] {
  if (!isVector(type)) return undefined;
  const size = SCALAR_BYTES[type.scalar];
  return lanes ? [...new Set(lanes)].map((lane) => [lane * size, size]) : [[0, type.width * size]];
}

export function placeOf(
  scope: Scope,
  provenance: Provenance,
  node: Node,
  mode: Mode,
  options: Parameters<Editor["place"]>[2] = {},
): Place {
  const { address, type, suffix, lanes, component, steps: first } = unitOf(scope, provenance, node, mode);
  const unwatched = { steps: first, text: suffix ? `(${address.text})${suffix}` : address.text };
  const isOpaque =
    type.kind === "other" && /^(image|sampler_t|event_t|pipe|queue_t|reserve_id_t|clk_event_t)/.test(type.name);
  if (!address.source || isOpaque) return unwatched;
  const isNameless = (type.kind === "record" || type.kind === "other") && type.name === "";
  if (isNameless) return unwatched;

  const alignment = type.kind === "number" && !address.isPacked ? bytesOfNumber(type) : undefined;
  const value = !suffix || lanes?.length === 1 ? options.value : undefined;
  const facts = { node, mode, type, bytes: `sizeof(${spell(type)})`, alignment, value, lanes, component };
  let { steps, at } = watchedSteps(scope, `&(${address.text})`, address, facts, { parts: partsOf(type, lanes) });
  if (steps.length === 0) {
    if (!options.isReused || /^[\w.]+$/.test(address.text)) return unwatched;
    at = scope.temporary(`__${type.space} char *`);
    steps = [`${at} = (__${type.space} char *)&(${address.text})`];
  }
  let accessed = type;
  if (address.isPacked && type.kind === "number") {
    accessed = { kind: "other", name: scope.program.newName(), space: type.space };
    scope.declarations.push(`typedef ${spell(type)} __attribute__((aligned(1))) ${accessed.name};`);
  }
  // Going by its name keeps a variable in a register.
  const isNamed = address.variable !== undefined && /^[\w.]+$/.test(address.text);
  return {
    steps: [...first, ...steps],
    text: isNamed ? unwatched.text : `(*(${spell(pointerTo(accessed))})${at})${suffix}`,
  };
}
