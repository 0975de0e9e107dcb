// Other values to try for proposed scalars and inputs. Each list of changes is one watched run.
import type { Diagnostic, Setup } from "@clplay/protocol";
import { isCounter, isParameter, type Test, valueOfSum } from "@clplay/source/usage";
import { builtinLayout, isFloat, slotAt } from "../data/index.ts";
import { elementType } from "../plan/index.ts";
import { isSize, roleByName } from "../plan/roles.ts";
import { withArgument, withBuffer } from "./changes.ts";
import { argumentOf, bufferOf, type Guesses } from "./guesses.ts";
import type { Change, Look, Stray } from "./trial.ts";

/** Fits every integer type. */
const GREATEST = 127;
const BORDER = 8;
const SOME_COUNTER = 32;
const SOME_DATUM = 0.5;

interface Scalar {
  launch: number;
  name: string;
  value: number;
  isWhole: boolean;
}

const parameterIn = (name: string) => name.split(".")[0] ?? "";

/** The proposed numbers among some names. Sizes are left out, since the launch and the buffers agree with them. */
function scalarsAmong(names: string[], launch: number, setup: Setup, guesses: Guesses): Scalar[] {
  return guesses.parametersOf(launch).flatMap((parameter) => {
    const { name } = parameter;
    const value = argumentOf(setup, launch, name)?.value;
    if (!names.includes(name) || !guesses.isValueOpen(launch, name) || typeof value !== "number") return [];
    const layout = builtinLayout(elementType(parameter));
    const isWhole = !layout || !isFloat(slotAt(layout, 0).scalar);
    const { global = [], local = [] } = setup.launches[launch] ?? {};
    const role = roleByName(name);
    const isOfSize =
      isSize(role) || role === "group" || (!role && value > BORDER && [...global, ...local].includes(value));
    return isWhole && isOfSize ? [] : [{ launch, name, value, isWhole }];
  });
}

function valueChange(scalar: Scalar, value: number, guesses: Guesses, why: Omit<Diagnostic, "hint">): Change[] {
  const { launch, name } = scalar;
  if (value === scalar.value || !Number.isFinite(value) || (scalar.isWhole && (value < 0 || value > GREATEST)))
    return [];
  const follows = (at: number, setup: Setup) =>
    at >= setup.launches.length && guesses.isOpen(at, name) && argumentOf(setup, at, name)?.value === scalar.value;
  return [
    {
      key: `${launch} ${name}`,
      apply: (setup) => withArgument(setup, { name, value }, (at) => at === launch || follows(at, setup)),
      told: {
        ...why,
        message: `With the proposed ${name} = ${scalar.value}, ${why.message}, so it was set to ${value}.`,
      },
    },
  ];
}

/** For accesses that no larger buffer can hold. A change may also hide a missing check, so each is a warning. */
export function mendsOfStrays(strays: Stray[], { setup }: Look, guesses: Guesses): Change[][] {
  const ways = strays.map((stray) => {
    const { launch, place } = stray;
    const why = { severity: "warning", message: "this is out of bounds", ...place } as const;
    const sources = guesses.usesAt(stray).flatMap(({ from }) => from);
    const guards = guesses
      .usageOf(launch)
      .tests.filter(({ difference }) => difference.some(({ names }) => names.join().startsWith("@global_id")))
      .flatMap(({ from }) => from.filter((name) => !sources.includes(name)));
    const limits = Object.values(guesses.usageOf(launch).limits)
      .flat(2)
      .flatMap(({ names }) => names);
    const set = (names: string[], valueFor: (scalar: Scalar) => number) =>
      scalarsAmong(names, launch, setup, guesses).flatMap((one) => valueChange(one, valueFor(one), guesses, why));
    const inputs = sources.flatMap((name): Change[] => {
      const buffer = bufferOf(setup, launch, name);
      const spec = buffer === undefined ? undefined : setup.buffers[buffer];
      if (buffer === undefined || spec?.image || !guesses.isContentOpen(buffer) || spec?.init?.kind === "constant")
        return [];
      const message = `With the proposed content of ${buffer}, ${why.message}, so it was filled with values from 0 to 1.`;
      const apply = (old: Setup) => withBuffer(old, buffer, (own) => ({ ...own, init: { kind: "random", max: 1 } }));
      return [{ key: buffer, apply, told: { ...why, message } }];
    });
    return [
      inputs,
      set(guesses.limitsAt(stray), ({ value, isWhole }) => (isWhole && value > 2 ? Math.ceil(value / 2) : value)),
      set(guards, ({ value, isWhole }) => (isWhole ? Math.max(BORDER, 2 * value) : value)),
      // A loop that makes no laps stays within any bounds.
      set(
        sources.filter((name) => !limits.includes(name)),
        ({ value, isWhole }) => (isWhole ? Number(value === 0) : value / 4),
      ),
      set(sources, ({ value, isWhole }) => (isWhole ? BORDER / 2 : 4 * value)),
    ];
  });
  return (ways[0] ?? []).map((_, at) => ways.flatMap((way) => way[at] ?? []));
}

/** Values for which a test may come out the other way. */
function flipsOf({ difference, isEquality }: Test, scalar: Scalar, setup: Setup): number[] {
  const at = (own: number) =>
    valueOfSum(difference, (name) => {
      if (!isParameter(name)) return isCounter(name) ? SOME_COUNTER : SOME_DATUM;
      return parameterIn(name) === scalar.name
        ? own
        : Number(argumentOf(setup, scalar.launch, parameterIn(name))?.value);
    });
  const { value, isWhole } = scalar;
  const root = -at(0) / (at(1) - at(0)) + 0;
  if (!Number.isFinite(root)) return isWhole ? [Number(value === 0), 2] : [value / 8, 8 * value];
  const step = isWhole ? 1 : 0.25;
  const near = isWhole ? Math.round(root) : Number(root.toPrecision(3));
  if (near === value) return [near + step, near - step];
  return [isEquality ? near : near + Math.sign(near - value) * step];
}

/** For a run that has skipped most of its kernel: a try at each of the conditions that stopped it, then the next. */
export function mendsOfSkipping({ setup, reach }: Look, guesses: Guesses): Change[][] {
  const why = { severity: "note", message: "most of the kernel was skipped" } as const;
  const options = (reach?.gates ?? []).map(({ start, end }) =>
    setup.launches.flatMap((_, launch) =>
      guesses
        .usageOf(launch)
        .tests.filter(({ at }) => at >= start && at < end)
        .flatMap((test) =>
          scalarsAmong(test.from, launch, setup, guesses).flatMap((scalar) =>
            flipsOf(test, scalar, setup).flatMap((value) => valueChange(scalar, value, guesses, why)),
          ),
        ),
    ),
  );
  const firsts = options.flatMap((changes) => changes.slice(0, 1));
  const together = firsts.filter(({ key }, at) => firsts.findIndex((other) => other.key === key) === at);
  return [together, ...options.flat().map((change) => [change])];
}
