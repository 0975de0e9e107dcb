import type { Diagnostic } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { product } from "../data/index.ts";
import { isCount, roleByName } from "../plan/roles.ts";
import { withArgument, withBuffer } from "./changes.ts";
import { argumentOf, type Guesses } from "./guesses.ts";
import type { Change, Look, Stray } from "./trial.ts";

/** An access that needs more than both has gone astray, and no buffer was meant to hold it. */
const MOST_BYTES = 64 * 2 ** 20;
const MOST_FACTOR = 16;
/** Every device with images has this much, in 3D too. */
const LONGEST_SIDE = 2048;

const shown = (sizes: number[]) => sizes.map((size) => size.toLocaleString("en")).join("×");

/** Whether the kernel goes past a size that it was told, and does not just use a table of its own length. */
function isPastToldSize(stray: Stray, guesses: Guesses, isClose: boolean): boolean {
  const sources = guesses.usesAt(stray).flatMap(({ from }) => from);
  return isClose || sources.some((name) => isCount(roleByName(name))) || guesses.countersAt(stray).length > 0;
}

function grown({ place }: Stray, name: string, from: string, to: string, isWarning: boolean): Diagnostic {
  const message = `This goes past the ${from} proposed for ${name}, so ${name} was grown to ${to}.`;
  const hint = `If ${name} is meant to have ${from}, this access is out of bounds. Set its size to be sure.`;
  return isWarning ? { severity: "warning", message, hint, ...place } : { severity: "note", message, ...place };
}

/** Makes room for an access, if the size that it has passed is a guess. */
export function growthFor(stray: Stray, look: Look, guesses: Guesses): Change | undefined {
  const { launch, overrun } = stray;
  const argument = argumentOf(look.setup, launch, overrun?.object);
  if (!overrun || !argument || overrun.needs.some((size) => size < 1)) return undefined;
  const { object: name, has, needs } = overrun;
  const { device } = guesses.subject;
  const [[bytes = 1], [own = 1]] = [has, needs];
  const isConstant = guesses.parametersOf(launch).some((other) => other.name === name && other.space === "constant");
  const ofBuffer = isConstant ? device.maxConstantBytes : device.maxAllocationBytes;
  const room = Math.min(
    argument.localBytes === undefined ? ofBuffer : device.localMemoryBytes,
    Math.max(MOST_BYTES, MOST_FACTOR * bytes),
  );
  if (own > room) return undefined;
  const peers = look.strays.filter((other) => other.launch === launch && other.overrun?.object === name);
  const needed = Math.max(...peers.map((other) => other.overrun?.needs[0] ?? 0).filter((size) => size <= room));
  const isClose = own < 2 * bytes;
  const key = `${stray.place.file}:${stray.place.line} ${name}`;

  if (argument.localBytes !== undefined) {
    if (!guesses.isOpen(launch, name)) return undefined;
    // It goes on following the local size.
    const factor = Math.ceil(needed / bytes);
    const localBytes = `${argument.localBytes} * ${factor}`;
    return {
      key,
      apply: (setup) => withArgument(setup, { name, localBytes }, (at) => at === launch),
      told: grown(stray, name, `${shown(has)} bytes`, shown([bytes * factor]), true),
    };
  }

  const buffer = argument.buffer ?? "";
  const spec = entryOf(look.setup.buffers, buffer);
  if (!spec || !guesses.isSizeOpen(buffer)) return undefined;
  if (spec.image) {
    // Only the first pixel outside is known.
    const shape = (spec.shape ?? []).map((size, at) => {
      const wanted = Math.max(...peers.map((other) => other.overrun?.needs[at] ?? 0));
      return wanted > Number(size) ? Math.max(wanted, 2 * Number(size)) : Number(size);
    });
    if (shape.some((size, at) => size > Math.max(LONGEST_SIDE, has[at] ?? 0))) return undefined;
    return {
      key,
      apply: (setup) => withBuffer(setup, buffer, (old) => ({ ...old, shape })),
      told: grown(stray, buffer, `${shown(has)} pixels`, shown(shape), true),
    };
  }

  const skipped = Number(argument.offset ?? 0);
  if (Number.isNaN(skipped)) return undefined;
  const old = Number(spec.count ?? product((spec.shape ?? []).map(Number)));
  const count =
    skipped + Math.ceil(((old - skipped) * Math.min(room, look.isPartial && !isClose ? 2 * needed : needed)) / bytes);
  return {
    key,
    apply: (setup) =>
      withBuffer(setup, buffer, ({ shape: _, ...own }) => ({ ...own, count: Math.max(count, Number(own.count ?? 0)) })),
    told: grown(stray, buffer, `${shown([old])} elements`, shown([count]), isPastToldSize(stray, guesses, isClose)),
  };
}
