import {
  kernelNamed,
  misfitsIn,
  setupOf,
  withEachLaunch,
  withNamedArguments,
  withoutUnusedBuffers,
  withSweptLaunch,
} from "@clplay/experiment/plan";
import type { ClDocument, Kernel, Launch } from "@clplay/protocol";
import type { Drafts } from "../drafts/current.ts";
import { isReplaced, ownSetup, withArgument, withLostLaunches, withoutAbandoned, withoutBuffers } from "./own.ts";
import { saveSettings } from "./save.ts";
import { hasSettings, shelvedIn, wholeSetupOf, withoutShelved } from "./shelf.ts";

/** A setting that no run uses just now. */
export interface Kept {
  text: string;
  forget(): void;
  /** For the launch of a kernel that the source no longer has. */
  giveTo?(kernel: string): void;
}

const namesOf = (launches: Launch[]) => [...new Set(launches.map(({ kernel }) => kernel))].join(", ");

/** Nothing is kept out of the user's sight. */
export function keptSettings(drafts: Drafts, kernels: Kernel[]): Kept[] {
  if (kernels.length === 0) return [];
  const { document, otherSetups } = drafts.current();
  const setup = setupOf(document);
  const save = (changes: Partial<ClDocument>) => saveSettings(drafts, changes, otherSetups);
  const withLaunches = (launches: Launch[]) => withoutAbandoned(setup, { ...setup, launches }, kernels);

  const lost = setup.launches.flatMap((launch, at): Kept[] => {
    if (kernelNamed(kernels, launch.kernel) || !hasSettings(wholeSetupOf(document))) return [];
    const swept = document.tune?.launch ?? 0;
    const forgotten =
      setup.launches.length === 1
        ? { launches: undefined, buffers: undefined, steps: undefined, tune: undefined }
        : {
            ...withLaunches(setup.launches.toSpliced(at, 1)),
            tune: withSweptLaunch(document.tune, swept === at ? -1 : swept - Number(swept > at)),
          };
    return [
      {
        text: `The source has no kernel ${launch.kernel} now.`,
        forget: () => save(forgotten),
        giveTo: (kernel) => save(withEachLaunch(setup, (other) => (other === launch ? { ...launch, kernel } : other))),
      },
    ];
  });
  const misfits = misfitsIn(setup, kernels).map(({ at, name = "", text }) => {
    const without = (launch: Launch) => withArgument(withNamedArguments(launch, kernels), name);
    const launches = setup.launches.map((launch, index) => (index === at ? without(launch) : launch));
    return { text, forget: () => save(withLaunches(launches)) };
  });
  const used = withoutUnusedBuffers(withLostLaunches(ownSetup(document, kernels), document, kernels), kernels).buffers;
  const spare = Object.keys(isReplaced(document, kernels) ? {} : withoutBuffers(setup.buffers, Object.keys(used))).map(
    (name) => ({
      text: `No launch takes the buffer ${name}.`,
      forget: () => save({ buffers: withoutBuffers(setup.buffers, [name]) }),
    }),
  );
  const shelved = shelvedIn(otherSetups).map(([key, { launches }]) => ({
    text: `What was set for ${namesOf(launches)} comes back when that is launched.`,
    forget: () => saveSettings(drafts, {}, withoutShelved(otherSetups, key)),
  }));
  return [...lost, ...misfits, ...spare, ...shelved];
}
