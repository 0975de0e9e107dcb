import type { Argument, BufferSpec, Diagnostic, Setup, Size } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { entryOf } from "@clplay/protocol/records";
import { builtinLayout, product } from "../data/index.ts";
import type { Scope } from "../expression/index.ts";
import { describeParameter, elementType, imageTypeOf, isWritable, sizeOf, suits } from "../plan/index.ts";
import { settled, settledArgument } from "./settled.ts";
import { isWritten, pairSlots, type Side, type Slot, slotsOf, type Use, usesOf } from "./slots.ts";

/** A variant's setup on the first's inputs. Its buffers have the first's names. */
export interface Binding {
  setup: Setup;
  steps: Size;
  /** The first's buffers that it starts with, byte for byte. */
  shared: string[];
  /** Those of the first's that it may do without, since one launch fills them for a later one that only reads them. */
  middles: string[];
  /** Whether it launches the first's kernels, by their names. */
  isTwin: boolean;
  /** How many times as wide as the first's the vectors are that it writes. */
  widening: number;
  diagnostics: Diagnostic[];
}

const isAlike = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** In scalars, where the document tells. */
function lengthOf({ type = "", count, shape }: BufferSpec, scope: Scope, otherwise = ""): number | undefined {
  const sizes = count === undefined ? shape : [count];
  return (
    sizes && product(sizes.map((size) => sizeOf(size, scope))) * (builtinLayout(type || otherwise)?.slots.length ?? 1)
  );
}

const widestOutput = (uses: Use[]) =>
  Math.max(
    1,
    ...uses.map(({ parameter }) => (isWritable(parameter) && builtinLayout(elementType(parameter))?.slots.length) || 1),
  );

class Binder {
  readonly buffers = new Map<string, BufferSpec>();
  readonly shared = new Set<string>();
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    private readonly first: Side,
    private readonly own: Side,
    private readonly label: string,
  ) {}

  say(severity: Diagnostic["severity"], message: string, hint?: string): void {
    this.diagnostics.push({ severity, message, ...(hint && { hint }) });
  }

  /** Passes on one of the first's arguments, and its buffer with it. */
  take(argument: Argument, { parameter }: Use): Argument {
    const { first, own, label } = this;
    const taken = { ...settledArgument(argument, first.scope, own.scope), name: parameter.name };
    const { buffer: name } = argument;
    const found = entryOf(first.setup.buffers, name);
    if (!name || !found) return taken;
    const { expect: _, count, shape, ...spec } = found;
    if (!suits(found, parameter))
      throw badInput(
        `Its ${parameter.name} is ${describeParameter(parameter)}, and ${name} of ${label} is ${spec.image ? `an ${imageTypeOf(found)}` : `a buffer of ${spec.type}`}.`,
      );
    // Each program has its own name for a struct. Their layouts are held against each other after the run.
    const isStruct =
      spec.type && ![spec.type, elementType(parameter)].some((type) => type === "void" || builtinLayout(type));
    this.shared.add(name);
    this.buffers.set(name, {
      ...spec,
      ...(isStruct && { type: elementType(parameter) }),
      ...(count !== undefined && { count: settled(count, first.scope) }),
      ...(shape && { shape: shape.map((size) => settled(size, first.scope)) }),
    });
    return taken;
  }

  /** A buffer or a value that the first has nothing for. */
  keep(slot: Slot, wanted = slot.name): (use: Use) => Argument | undefined {
    if (!slot.isMemory || slot.uses[0].argument?.buffer === null) return ({ argument }) => argument;
    let buffer = wanted;
    while (this.buffers.has(buffer) || Object.hasOwn(this.first.setup.buffers, buffer)) buffer += "'";
    const { expect: _, ...spec } = entryOf(this.own.setup.buffers, slot.name) ?? { propose: true };
    this.buffers.set(buffer, spec);
    return ({ argument, parameter }) => ({ ...argument, name: parameter.name, buffer });
  }

  pair(slot: Slot, partner: Slot): (use: Use) => Argument | undefined {
    const { first, own, label } = this;
    const theirs = ({ parameter }: Use) =>
      (partner.uses.find((use) => use.parameter.name === parameter.name) ?? partner.uses[0]).argument ?? {};
    const [use] = slot.uses;
    if (!slot.isMemory) {
      const valueIn = (argument: Argument, { scope }: Side) => ({ ...settledArgument(argument, scope), name: "" });
      if (!use.argument || isAlike(valueIn(use.argument, own), valueIn(theirs(use), first)))
        return (each) => this.take(theirs(each), each);
      if (use.argument.expr !== undefined) {
        this.say(
          "warning",
          `Its ${slot.name} is ${use.argument.expr}, which differs from ${partner.name} of ${label}.`,
        );
        return this.keep(slot);
      }
      const hint = "A value that belongs to its launch, and is no input, stays its own if it is given as an expr.";
      this.say("warning", `It got ${partner.name} of ${label} in place of its own ${slot.name}.`, hint);
      return (each) => this.take(theirs(each), each);
    }
    const [mine, given] = [entryOf(own.setup.buffers, slot.name), entryOf(first.setup.buffers, theirs(use).buffer)];
    const length = mine && lengthOf(mine, own.scope, elementType(use.parameter));
    const wanted = given && lengthOf(given, first.scope);
    if (length && wanted && length !== wanted) {
      if (partner.isMiddle) return this.keep(slot);
      throw badInput(`Its ${slot.name} has ${length} values, and ${partner.name} of ${label} has ${wanted}.`);
    }
    if (mine?.init && !isAlike(mine.init, given?.init ?? { kind: "zero" }))
      this.say(
        "note",
        `It got what ${partner.name} of ${label} starts with, in place of its own input for ${slot.name}.`,
      );
    // Launches of its own may each point to another part of the buffer.
    const hasOffsets = slot.uses.some(({ argument }) => argument?.offset !== undefined);
    return (each) => ({ ...this.take(theirs(each), each), ...(hasOffsets && { offset: each.argument?.offset }) });
  }
}

/**
 * Gives a variant the inputs of the first, whose setup is complete. Its launches and their sizes stay its own. Throws
 * where the same inputs cannot be had. `label` is what to call the first.
 */
export function bindInputs(first: Side, own: Side, label: string, scratch: string[] = []): Binding {
  const steps = sizeOf(first.steps ?? 1, first.scope);
  const ownSteps = sizeOf(own.steps ?? steps, own.scope);
  if (ownSteps !== steps) throw badInput(`It has ${ownSteps} steps, and ${label} has ${steps}.`);

  const binder = new Binder(first, own, label);
  const [uses, theirs] = [usesOf(own), usesOf(first)];
  const kernelsOf = ({ setup }: Side) => setup.launches.map(({ kernel }) => kernel);
  const isTwin = isAlike(kernelsOf(first), kernelsOf(own));
  const args = new Map<Use, Argument | undefined>();
  for (const use of isTwin ? uses.filter(({ argument }) => !argument) : []) {
    const { argument } =
      theirs.find(({ launch, parameter }) => launch === use.launch && parameter.name === use.parameter.name) ?? {};
    if (argument && !Object.hasOwn(own.setup.buffers, use.parameter.name)) args.set(use, binder.take(argument, use));
  }
  const isLeft = ({ launch, parameter }: Use) =>
    ![...args.keys()].some((use) => use.launch === launch && use.parameter.name === parameter.name);
  const all = slotsOf(theirs, first.setup, scratch);
  const firsts = all.filter((slot) => slot.uses.some(isLeft));
  const owns = slotsOf(uses.filter(isLeft), own.setup, scratch);
  const { pairs, guessed } = pairSlots(owns, firsts);
  const unused = firsts.filter((slot) => ![...pairs.values()].includes(slot) && !slot.isMiddle);

  for (const slot of owns) {
    const partner = pairs.get(slot);
    const isScratch = isWritten(slot) && (slot.isMiddle || !unused.some(({ isMemory }) => isMemory));
    if (!partner && !slot.isGiven && !isScratch && slot.uses[0].parameter.type !== "sampler_t")
      throw badInput(
        `Nothing tells what its ${slot.name} is among the arguments of ${label} (${all.map(({ name }) => name).join(", ")}). Give it the same name there, or set it.`,
      );
    if (!partner && slot.isMemory && !slot.isMiddle)
      binder.say("note", `Its ${slot.name} is its own: ${label} has nothing like it, so it was not compared.`);
    const argumentFor = partner ? binder.pair(slot, partner) : binder.keep(slot);
    for (const use of slot.uses) args.set(use, argumentFor(use));
  }
  const renamed = [...pairs].filter(([slot, { name }]) => slot.name !== name);
  if (renamed.length > 0)
    binder.say(
      guessed.length > 0 ? "warning" : "note",
      `Its arguments are those of ${label}: ${renamed.map(([slot, { name }]) => `${slot.name} = ${name}`).join(", ")}.`,
      guessed.length > 0
        ? `For ${guessed.map(({ name }) => name).join(" and ")}, that is a guess from their order.`
        : undefined,
    );
  const launches = own.setup.launches.map((launch, at) => ({
    ...launch,
    args: uses.flatMap((use) => {
      const argument = use.launch === at && (args.get(use) ?? use.argument);
      return argument ? { ...argument, name: use.parameter.name } : [];
    }),
  }));
  return {
    setup: { buffers: Object.fromEntries(binder.buffers), launches },
    steps,
    shared: [...binder.shared],
    middles: all.flatMap(({ name, isMiddle, uses: by }) =>
      isMiddle && !isWritable((by.at(-1) ?? by[0]).parameter) ? name : [],
    ),
    isTwin,
    widening: widestOutput(uses) / widestOutput(theirs),
    diagnostics: binder.diagnostics,
  };
}
