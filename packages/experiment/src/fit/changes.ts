import type { Argument, BufferSpec, Launch, Setup } from "@clplay/protocol";
import { allLaunches, withEachLaunch } from "../plan/index.ts";

export const withBuffer = (setup: Setup, name: string, change: (spec: BufferSpec) => BufferSpec): Setup => ({
  ...setup,
  buffers: Object.fromEntries(
    Object.entries(setup.buffers).map(([key, spec]) => [key, key === name ? change(spec) : spec]),
  ),
});

/** Replaces the argument of that name in the launches that `picks` takes. */
export function withArgument(setup: Setup, argument: Argument, picks: (launch: number) => boolean): Setup {
  const all = allLaunches(setup);
  const changed = (launch: Launch) => launch.args?.map((old) => (old.name === argument.name ? argument : old));
  return withEachLaunch(setup, (launch) =>
    picks(all.indexOf(launch)) ? { ...launch, args: changed(launch) } : launch,
  );
}
