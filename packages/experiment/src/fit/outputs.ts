import type { Setup } from "@clplay/protocol";
import { bufferOf, type Guesses } from "./guesses.ts";

/** For each launch that uses a buffer: how, in the order of the source. */
export const modesOf = (buffer: string, setup: Setup, guesses: Guesses) =>
  setup.launches
    .map((_, launch) => guesses.usageOf(launch).uses.filter(({ object }) => bufferOf(setup, launch, object) === buffer))
    .filter((uses) => uses.length > 0)
    .map((uses) => uses.map(({ mode }) => mode));

/** The buffers of proposed zeros that one launch writes before it reads them, and so could start as anything. */
export const overwrittenIn = (setup: Setup, guesses: Guesses) =>
  Object.entries(setup.buffers).flatMap(([name, { init }]) => {
    const [modes, ...later] = init?.kind === "zero" && guesses.isContentOpen(name) ? modesOf(name, setup, guesses) : [];
    return modes?.[0] === "write" && later.length === 0 ? name : [];
  });

/** As an earlier run might have left them. What is expected holds only for the setup's own content. */
export const withRandomIn = ({ buffers, launches }: Setup, names: string[]): Setup => ({
  launches,
  buffers: Object.fromEntries(
    Object.entries(buffers).map(([name, { expect: _, ...spec }]) => [
      name,
      names.includes(name) ? { ...spec, init: { kind: "random", seed: 2 ** 31 + names.indexOf(name) } } : spec,
    ]),
  ),
});
