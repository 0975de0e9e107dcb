import { sum } from "@clplay/experiment/data";
import {
  bytesOf,
  isWritable,
  type PlannedArgument,
  type PlannedBuffer,
  type PlannedLaunch,
} from "@clplay/experiment/plan";
import { NO_SHADOW, SAMPLER_BITS } from "@clplay/source/watch/record";

const roundedUp = (bytes: number) => Math.ceil(bytes / 8) * 8;

/** The places of the buffers that a launch may write. The smallest come first, so that the limit cuts only the largest. */
export function globalShadowOf({ args }: PlannedLaunch, mostBytes: number) {
  const written = args.flatMap((argument) =>
    argument.kind === "memory" && !argument.buffer.image && isWritable(argument.parameter) ? argument.buffer : [],
  );
  const places = new Map<PlannedBuffer, number>();
  let bytes = 0;
  for (const buffer of [...new Set(written)].sort((a, b) => bytesOf(a) - bytesOf(b))) {
    places.set(buffer, bytes);
    bytes += roundedUp(bytesOf(buffer));
  }
  return { places, bytes: Math.min(bytes, Math.floor(mostBytes / 8) * 8) };
}

/** A kernel with no local memory has a shadow too, since a fence is noted there. */
const LOCAL_SLACK_BYTES = 8;

export const localBytesOf = ({ args }: PlannedLaunch, declaredBytes: number) =>
  roundedUp(declaredBytes + LOCAL_SLACK_BYTES) +
  sum(args.map((argument) => (argument.kind === "local" ? roundedUp(argument.size) : 0)));

/** The two numbers that tell a watched kernel of one of its arguments. */
export function factsOf(argument: PlannedArgument | undefined, places: Map<PlannedBuffer, number>): [number, number] {
  if (argument?.kind === "memory" && argument.buffer.image) return [argument.buffer.count, NO_SHADOW];
  if (argument?.kind === "memory") {
    // Pointers into one buffer share its shadow, so that races between them show.
    const [{ buffer, offsetBytes }, place] = [argument, places.get(argument.buffer)];
    return [bytesOf(buffer) - offsetBytes, place === undefined ? NO_SHADOW : place + offsetBytes];
  }
  if (argument?.kind !== "sampler") return [argument?.kind === "local" ? argument.size : 0, NO_SHADOW];
  const { normalized, addressing } = argument.sampler;
  return [(normalized ? SAMPLER_BITS.normalized : 0) | (addressing === "none" ? 0 : SAMPLER_BITS.addressed), NO_SHADOW];
}
