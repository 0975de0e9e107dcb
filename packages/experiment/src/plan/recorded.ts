import type { BufferSpec, Kernel, Launch, Setup } from "@clplay/protocol";
import { adaptSetup } from "./adapt.ts";

function withoutData({ expect: _expect, ...spec }: BufferSpec): BufferSpec {
  const { init, ...rest } = spec;
  return init?.kind === "file" || init?.kind === "values" ? { ...rest, propose: true } : spec;
}

const withoutFileArguments = ({ args, ...launch }: Launch): Launch => ({
  ...launch,
  ...(args && { args: args.filter(({ file }) => file === undefined) }),
});

/** What the user has set, for a binary's record. That is passed on with the binary, so it holds no data and no checks. */
export function setupToRecord(setup: Setup, kernels: Kernel[]): Setup | undefined {
  const buffers = Object.entries(setup.buffers).map(([name, spec]) => [name, withoutData(spec)]);
  const kept = adaptSetup({ ...setup, buffers: Object.fromEntries(buffers) }, kernels);
  return kept.launches.length > 0 ? { ...kept, launches: kept.launches.map(withoutFileArguments) } : undefined;
}
