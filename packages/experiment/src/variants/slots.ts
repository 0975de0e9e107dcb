import type { Argument, Kernel, Parameter, Setup, Size } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { builtinLayout, isFloat, uniformScalar } from "../data/index.ts";
import type { Scope } from "../expression/index.ts";
import { about, elementType, isWritable, kernelIn, kindOf, matchArguments, parametersOf } from "../plan/index.ts";

/** One of two programs that are to run on the same inputs. */
export interface Side {
  setup: Setup;
  steps?: Size;
  kernels: Kernel[];
  scope: Scope;
}

export interface Use {
  launch: number;
  parameter: Parameter;
  argument?: Argument;
}

/** One buffer or value, with each parameter that takes it. */
export interface Slot {
  /** The buffer's, or else the parameter's. */
  name: string;
  uses: [Use, ...Use[]];
  isMemory: boolean;
  /** Whether the document says what it is. */
  isGiven: boolean;
  /** Whether it is scratch, or starts empty and carries one launch's result to another. */
  isMiddle: boolean;
}

export const usesOf = ({ setup, kernels }: Side): Use[] =>
  setup.launches.flatMap((own, launch) => {
    const parameters = parametersOf(kernelIn({ kernels }, own.kernel), own, setup.buffers);
    const args = about(`Kernel ${own.kernel}`, () => matchArguments(parameters, own.args));
    return parameters.map((parameter, at) => ({ launch, parameter, argument: args[at] }));
  });

export const isWritten = ({ uses }: Slot) => uses.some(({ parameter }) => isWritable(parameter));

export function slotsOf(uses: Use[], { buffers }: Setup, scratch: string[]): Slot[] {
  const slots = new Map<string, Slot>();
  for (const use of uses.filter(({ parameter }) => kindOf(parameter) !== "local")) {
    const { parameter, argument } = use;
    const isMemory = ["buffer", "image"].includes(kindOf(parameter));
    const name = argument?.buffer ?? parameter.name;
    const key = JSON.stringify([name, isMemory ? argument?.buffer === null : { ...argument, name }]);
    const isGiven = argument !== undefined || (isMemory && Object.hasOwn(buffers, name));
    if (!slots.get(key)?.uses.push(use)) slots.set(key, { name, uses: [use], isMemory, isGiven, isMiddle: false });
  }
  return [...slots.values()].map((slot) => {
    const { init, expect } = entryOf(buffers, slot.name) ?? {};
    const isPassedOn = slot.uses.some(({ launch }) => launch !== slot.uses[0].launch);
    const isEmpty = isWritten(slot) && !expect && (init?.kind ?? "zero") === "zero";
    return { ...slot, isMiddle: slot.isMemory && (scratch.includes(slot.name) || (isPassedOn && isEmpty)) };
  });
}

/** What two slots must share to be taken for each other, where their names say nothing. */
function typeOf({ isMemory, uses: [{ parameter }] }: Slot): string {
  const layout = builtinLayout(elementType(parameter));
  const scalar = layout && uniformScalar(layout);
  if (!scalar) return `${kindOf(parameter)} ${kindOf(parameter) === "image" ? parameter.type : ""}`;
  return isMemory ? scalar : `${layout.slots.length} ${isFloat(scalar) ? "floats" : "integers"}`;
}

const namesOf = ({ name, uses }: Slot) => [name, ...uses.map(({ parameter }) => parameter.name)];
const lowered = (slot: Slot) => namesOf(slot).map((name) => name.toLowerCase());

const BY_NAME: ((own: Slot, first: Slot) => boolean)[] = [
  (own, first) => own.isGiven && own.name === first.name,
  (own, first) => first.uses.some(({ parameter }) => parameter.name === own.uses[0].parameter.name),
  (own, first) => own.name === first.name,
  (own, first) => typeOf(own) === typeOf(first) && lowered(own).some((name) => lowered(first).includes(name)),
];

const BY_TYPE = [(slot: Slot) => `${typeOf(slot)} ${isWritten(slot)}`, typeOf];

const middlesLast = (slots: Slot[]) => slots.toSorted((a, b) => Number(a.isMiddle) - Number(b.isMiddle));

/** For each of a variant's slots, the first's that stands for the same. Those that only their type and order pair are `guessed`. */
export function pairSlots(owns: Slot[], firsts: Slot[]): { pairs: Map<Slot, Slot>; guessed: Slot[] } {
  const pairs = new Map<Slot, Slot>();
  const isTaken = (first: Slot) => [...pairs.values()].includes(first);
  for (const fits of BY_NAME)
    for (const own of middlesLast(owns).filter((slot) => !pairs.has(slot))) {
      // The first may work in place, with one buffer for two parameters.
      const mayShare = fits === BY_NAME[1] && own.isMemory && !own.isGiven && !own.isMiddle;
      const first = middlesLast(firsts).find(
        (slot) => slot.isMemory === own.isMemory && (mayShare || !isTaken(slot)) && fits(own, slot),
      );
      if (first) pairs.set(own, first);
    }
  const guessed: Slot[] = [];
  for (const keyOf of BY_TYPE) {
    const open = owns.filter((slot) => !pairs.has(slot) && !slot.isMiddle && (slot.isMemory || !slot.isGiven));
    const free = firsts.filter((slot) => !isTaken(slot) && !slot.isMiddle);
    for (const own of open) {
      const [these = [], those = []] = [open, free].map((slots) => slots.filter((slot) => keyOf(slot) === keyOf(own)));
      const first = these.length === those.length && those[these.indexOf(own)];
      if (!first) continue;
      pairs.set(own, first);
      if (these.length > 1) guessed.push(own);
    }
  }
  return { pairs, guessed };
}
