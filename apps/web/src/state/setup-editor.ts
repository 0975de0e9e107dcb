import {
  adaptDocument,
  adaptSetup,
  dataFilesOf,
  hiddenFiles,
  withLaunch,
  withoutFiles,
  withoutUnusedBuffers,
  withSweptLaunch,
} from "@clplay/experiment/plan";
import { sameLaunchIn } from "@clplay/experiment/tuning";
import {
  type Argument,
  type BufferSpec,
  badInput,
  type ClDocument,
  type Kernel,
  type Launch,
  type Setup,
  type TuneSpec,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import type { Drafts } from "./drafts/current.ts";

/** The document's own launches, as far as they still fit the kernels. */
const ownSetup = ({ buffers = {}, launches = [] }: ClDocument, kernels: Kernel[]): Setup =>
  withLaunch(adaptSetup({ buffers, launches }, kernels), kernels, true);

/** The document as Run and Tune take it, once its kernels are known. */
export const asLaunched = (document: ClDocument, kernels: Kernel[]): ClDocument =>
  kernels.length > 0 ? adaptDocument(document, kernels) : document;

/**
 * Puts back the launches of kernels that are gone for now, such as one that is commented out. Where all are gone, the
 * program has been replaced, and its launches go with it.
 */
export function withLostLaunches(setup: Setup, { buffers = {}, launches = [] }: ClDocument, kernels: Kernel[]): Setup {
  const lost = [...launches.entries()].filter(([, { kernel }]) => !kernels.some(({ name }) => name === kernel));
  if (lost.length === launches.length) return setup;
  const merged = [...setup.launches];
  for (const [at, launch] of lost) merged.splice(at, 0, launch);
  const theirs = withoutUnusedBuffers({ buffers, launches: lost.map(([, launch]) => launch) }).buffers;
  return { launches: merged, buffers: { ...theirs, ...setup.buffers } };
}

/**
 * Only what the user has changed is written into the document. The rest goes on being proposed, so that `n` and the
 * buffers follow when the launch size changes.
 */
export class SetupEditor {
  constructor(
    private readonly drafts: Drafts,
    readonly kernels: Kernel[],
  ) {}

  setLaunches(change: (launches: Launch[]) => Launch[]): void {
    const setup = ownSetup(this.drafts.document(), this.kernels);
    const launches = change(setup.launches);
    const placeOf = (at: number) => {
      const moved = launches.indexOf(setup.launches[at] as Launch);
      return moved < 0 && launches.length === setup.launches.length ? at : moved;
    };
    this.save(withoutUnusedBuffers({ ...setup, launches }), {}, placeOf);
  }

  setLaunch(at: number, changes: Partial<Launch>): void {
    this.setLaunches((launches) =>
      launches.map((launch, index) => (index === at ? { ...launch, ...changes } : launch)),
    );
  }

  setArgument(at: number, argument: Argument, buffers: Setup["buffers"] = {}): void {
    const setup = ownSetup(this.drafts.document(), this.kernels);
    // A binary may not tell its parameters' names. The plan then calls them arg0, arg1 and so on.
    const replaced = (args: Argument[] = []) => {
      const old = args.findIndex(({ name }, index) => (name ?? `arg${index}`) === argument.name);
      return old < 0 ? [...args, argument] : args.with(old, { type: args[old]?.type, ...argument });
    };
    const launches = setup.launches.map((launch, index) =>
      index === at ? { ...launch, args: replaced(launch.args) } : launch,
    );
    this.save({ launches, buffers: { ...setup.buffers, ...buffers } });
  }

  /** `shown` is the buffer as it was proposed. The argument is written down too, so that the buffer stays in use. */
  setBuffer(
    at: number,
    argument: Argument & { buffer: string },
    shown: BufferSpec,
    changes: Partial<BufferSpec>,
  ): void {
    const own = entryOf(ownSetup(this.drafts.document(), this.kernels).buffers, argument.buffer) ?? {
      type: shown.type,
      image: shown.image,
      init: shown.init,
    };
    this.setArgument(at, argument, { [argument.buffer]: { ...own, ...changes } });
  }

  setSteps(steps: ClDocument["steps"]): void {
    this.save(ownSetup(this.drafts.document(), this.kernels), { steps });
  }

  setSweep(changes: TuneSpec): void {
    const document = this.drafts.document();
    const tune = { ...asLaunched(document, this.kernels).tune, ...changes };
    if (this.kernels.length === 0 || !document.launches?.length) this.drafts.edit({ tune });
    else this.save(ownSetup(document, this.kernels), { tune });
  }

  /** For a sweep of the launch that was at `at` among `before`. */
  setSweptLocal(before: Launch[], at: number, local: number[]): void {
    const now = sameLaunchIn(ownSetup(this.drafts.document(), this.kernels).launches, before, at);
    if (now < 0) throw badInput("The launch that was tuned is gone, so the local size was not applied.");
    this.setLaunch(now, { local });
  }

  /** `placeOf` tells where each launch has gone, so that the sweep can follow its own. */
  private save(setup: Setup, more: Partial<ClDocument> = {}, placeOf = (at: number) => at): void {
    const document = this.drafts.document();
    const { steps, tune } = { ...adaptDocument(document, this.kernels), ...more };
    const merged = withLostLaunches(setup, document, this.kernels);
    const indexOf = (launch?: Launch) => merged.launches.indexOf(launch as Launch);
    const swept = document.launches?.[document.tune?.launch ?? 0];
    const isLost = !more.tune && indexOf(swept) >= 0 && !this.kernels.some(({ name }) => name === swept?.kernel);
    // A data file goes with the last input or expectation that reads it.
    const unread = hiddenFiles(document, [merged, ...Object.values(this.drafts.current().otherSetups ?? {})]);
    const read = dataFilesOf(document.buffers ?? {});
    this.drafts.edit({
      ...merged,
      files: withoutFiles(
        document,
        unread.filter((name) => read.includes(name)),
      ),
      steps,
      tune: isLost
        ? withSweptLaunch(document.tune, indexOf(swept))
        : withSweptLaunch(tune, indexOf(setup.launches[placeOf(tune?.launch ?? 0)])),
    });
  }
}
