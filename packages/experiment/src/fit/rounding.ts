// `if (i <= n)` does no harm in a launch of just `n` work-items, but hosts round their launches up.
import type { Diagnostic, Setup } from "@clplay/protocol";
import { idOf } from "@clplay/source/usage";
import { kernelNamed } from "../plan/index.ts";
import { isSize, roleByName } from "../plan/roles.ts";
import type { Guesses } from "./guesses.ts";
import type { Look } from "./trial.ts";

/** With one more work-group wherever a proposed global size may be all that stops an id. Nothing, if there is no such place. */
export function roundedUp(setup: Setup, guesses: Guesses): Setup | undefined {
  const launches = setup.launches.map((launch, at) => {
    if (!guesses.isGlobalOpen(at)) return launch;
    const { reachedLimits = {} } = guesses.usageOf(at);
    const local = launch.local ?? kernelNamed(guesses.subject.kernels, launch.kernel)?.requiredWorkGroupSize;
    const global = launch.global?.map((size, axis) => {
      const isLetThrough = reachedLimits[idOf("global", axis)]?.some((name) => isSize(roleByName(name)));
      return isLetThrough ? `${size} + (${local?.[axis] ?? 1})` : size;
    });
    return { ...launch, global };
  });
  return launches.some(({ global }, at) => String(global) !== String(setup.launches[at]?.global))
    ? { ...setup, launches }
    : undefined;
}

const FOLLOWS_LAUNCH = /^@(global_size|num_groups|group_id)/;

/** Of a run that was rounded up. A host sizes some buffers by its launch, and those would have grown with it. */
export const warningsOfRounding = ({ strays }: Look, guesses: Guesses): Diagnostic[] =>
  strays.flatMap((stray) => {
    const names = guesses.usesAt(stray).flatMap(({ index }) => index.flatMap((term) => term.names));
    if (names.some((name) => FOLLOWS_LAUNCH.test(name))) return [];
    const message = `This goes past ${stray.overrun?.object ?? "its object"} once the global size is larger than proposed, as it is where a host rounds it up.`;
    const hint = "The test of the id lets through a work-item whose id is the size itself, as i <= n does.";
    return { severity: "warning", message, hint, ...stray.place };
  });
