import {
  adaptDocument,
  adaptSetup,
  describeParameter,
  kernelNamed,
  kindOf,
  misfitOf,
  passesOf,
  withEachLaunch,
  withoutUnusedBuffers,
  withSweptLaunch,
} from "@clplay/experiment/plan";
import { sameLaunchIn, spelledLocal } from "@clplay/experiment/tuning";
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
import type { Drafts } from "../drafts/current.ts";
import {
  argumentOf,
  asLaunched,
  isReplaced,
  launchAt,
  ownSetup,
  type Place,
  tidied,
  withArgument,
  withLaunchAt,
  withLostLaunches,
  withoutAbandoned,
  withoutBuffers,
} from "./own.ts";
import { saveSettings } from "./save.ts";
import { type Shelf, shelvedIn, wholeSetupOf, withoutShelved, withShelved } from "./shelf.ts";

/** A buffer of which nothing is set yet. */
const OPEN: BufferSpec = { propose: true };

/** A parameter, and the buffer that it gets now. */
export interface Passed {
  name: string;
  buffer: string;
}

interface Saving {
  more?: Partial<ClDocument>;
  /** Where each launch has gone, so that the sweep can follow its own. */
  placeOf?(at: number): number;
  shelf?: Shelf;
}

/**
 * Only what the user has set is written into the document, and `undefined` takes a setting out again. The rest goes on
 * being proposed, so that `n` and the buffers follow when the launch size changes.
 */
export class SetupEditor {
  constructor(
    private readonly drafts: Drafts,
    readonly kernels: Kernel[],
  ) {}

  /** For a new order of the launches, or fewer of them. */
  setLaunches(change: (launches: Launch[]) => Launch[]): void {
    const own = this.own();
    const launches = change(own.launches);
    this.save(withoutAbandoned(own, { ...own, launches }, this.kernels), {
      placeOf: (at) => launches.indexOf(own.launches[at] as Launch),
      shelf: this.shelving(own.launches.filter((launch) => !launches.includes(launch))),
    });
  }

  /** Launches a kernel in place of the one at `at`, or after the last. It comes with what was once set for it. */
  launchKernel(at: number, kernel: string): void {
    const own = this.own();
    const rest = withoutAbandoned(own, { ...own, launches: own.launches.toSpliced(at, 1) }, this.kernels);
    const shelf = this.shelving(own.launches.slice(at, at + 1));
    const isIts = (launch: Launch) => launch.kernel === kernel;
    const [key = "", stored] = shelvedIn(shelf).findLast(([, { launches }]) => launches.some(isIts)) ?? [];
    const launch = stored?.launches.find(isIts) ?? { kernel };
    const its = withoutUnusedBuffers({ buffers: stored?.buffers ?? {}, launches: [launch] }, this.kernels);
    this.save(
      { buffers: { ...its.buffers, ...rest.buffers }, launches: rest.launches.toSpliced(at, 0, launch) },
      { shelf: stored?.launches.length === 1 ? withoutShelved(shelf, key) : shelf },
    );
  }

  setLaunch(place: Place, changes: Partial<Launch>): void {
    this.save(withLaunchAt(this.own(), place, (launch) => ({ ...launch, ...changes })));
  }

  /** Refuses what the parameter cannot take, since a run would propose something else for it. */
  setArgument(place: Place, name: string, argument?: Argument): void {
    const own = this.own();
    const why = argument && misfitOf({ ...argument, name }, this.kernelAt(place), own.buffers);
    if (why) throw badInput(why);
    this.save(withLaunchAt(own, place, (launch) => withArgument(launch, name, argument)));
  }

  /** The argument is written down too, so that the buffer stays the parameter's whatever its type. */
  setBuffer(place: Place, passed: Passed, changes: Partial<BufferSpec>, pointer: Pick<Argument, "offset"> = {}): void {
    const { buffer } = passed;
    const own = this.own();
    const parameter = this.kernelAt(place)?.parameters?.find(({ name }) => name === passed.name);
    const spec = { ...(entryOf(own.buffers, buffer) ?? OPEN), ...changes };
    const lacksFormat = parameter && kindOf(parameter) === "image" && !spec.image;
    // A document's buffer that has no input, and asks for none, is zeros.
    const propose = lacksFormat || (!spec.init && (spec.propose || "init" in changes)) || undefined;
    const next = this.passing(
      { ...own, buffers: { ...own.buffers, [buffer]: { ...spec, propose } } },
      place,
      passed,
      pointer,
    );
    if (parameter && changes.type && entryOf(adaptSetup(next, this.kernels).buffers, buffer)?.type !== changes.type)
      throw badInput(`${passed.name} is ${describeParameter(parameter)}, and would misread ${changes.type}.`);
    this.save(next);
  }

  /** The pointer's offset outlasts this, and the way back to the proposed buffer. */
  setNull(place: Place, name: string, isNull: boolean): void {
    const { offset } = argumentOf(launchAt(this.own(), place), name) ?? {};
    if (isNull) this.setArgument(place, name, { buffer: null, offset });
    else if (offset === undefined) this.setArgument(place, name);
    else this.setBuffer(place, { name, buffer: name }, {});
  }

  /** A known name shares that buffer. A new one renames the parameter's, unless others take that too. */
  passBuffer(place: Place, { name, buffer: from }: Passed, to: string): void {
    const own = this.own();
    const document = this.drafts.document();
    const { launches } = withLostLaunches(own, document, this.kernels);
    const taken = launches.flatMap((launch) => passesOf(launch, own.buffers, this.kernels)).map(({ buffer }) => buffer);
    const isKnown = taken.includes(to) || Object.hasOwn(own.buffers, to);
    const passed = { name, buffer: to };
    if (isKnown || typeof place !== "number" || taken.filter((buffer) => buffer === from).length > 1) {
      const next = this.passing(
        { ...own, buffers: { ...own.buffers, [to]: entryOf(own.buffers, to) ?? OPEN } },
        place,
        passed,
      );
      const why = misfitOf(passed, this.kernelAt(place), next.buffers);
      if (why) throw badInput(`${name} cannot take ${to}, since only one of them is an image.`);
      this.save(withoutAbandoned(own, next, this.kernels));
      return;
    }
    const buffers = { ...withoutBuffers(own.buffers, [from]), [to]: entryOf(own.buffers, from) ?? OPEN };
    const renamed = withEachLaunch({ ...own, buffers }, (launch) => ({
      ...launch,
      args: launch.args?.map((argument) => (argument.buffer === from ? { ...argument, buffer: to } : argument)),
    }));
    const { tune } = asLaunched(document, this.kernels);
    const scratch = tune?.scratch?.map((other) => (other === from ? to : other));
    this.save(this.passing(renamed, place, passed), { more: scratch && { tune: { ...tune, scratch } } });
  }

  setSteps(steps: ClDocument["steps"]): void {
    this.save(this.own(), { more: { steps } });
  }

  setSweep(changes: TuneSpec): void {
    const document = this.drafts.document();
    const tune = { ...asLaunched(document, this.kernels).tune, ...changes };
    if (this.kernels.length === 0 || !document.launches?.length) this.drafts.edit({ tune });
    else this.save(this.own(), { more: { tune } });
  }

  /** For a sweep of the launch that was at `at` among `before`. */
  setSweptLocal(before: Launch[], at: number, local: number[]): void {
    const now = sameLaunchIn(this.own().launches, before, at);
    if (now < 0) throw badInput("The launch that was tuned is gone, so nothing was applied.");
    this.setLaunch(now, { local: spelledLocal(this.drafts.document(), local, {}) });
  }

  /** Of a program that has been replaced, the settings stay. */
  resetAll(): void {
    const { tune } = asLaunched(this.drafts.document(), this.kernels);
    const changes = { launches: undefined, buffers: undefined, steps: undefined, tune };
    saveSettings(this.drafts, changes, this.shelving([]));
  }

  private own = () => ownSetup(this.drafts.document(), this.kernels);

  private kernelAt = (place: Place) => kernelNamed(this.kernels, launchAt(this.own(), place)?.kernel ?? "");

  private passing(setup: Setup, place: Place, { name, buffer }: Passed, pointer: Pick<Argument, "offset"> = {}): Setup {
    return withLaunchAt(setup, place, (launch) =>
      withArgument(launch, name, { buffer, offset: argumentOf(launch, name)?.offset, ...pointer }),
    );
  }

  /** The shelf with these launches on it, and with those of a program that has been replaced. */
  private shelving(launches: Launch[]): Shelf | undefined {
    const { document, otherSetups } = this.drafts.current();
    if (isReplaced(document, this.kernels)) return withShelved(otherSetups, wholeSetupOf(document));
    const { buffers } = this.own();
    return launches.reduce(
      (shelf, launch) => withShelved(shelf, withoutUnusedBuffers({ buffers, launches: [launch] }, this.kernels)),
      otherSetups,
    );
  }

  private save(setup: Setup, { more = {}, placeOf = (at) => at, shelf = this.shelving([]) }: Saving = {}): void {
    const document = this.drafts.document();
    const { steps, tune } = { ...adaptDocument(document, this.kernels), ...more };
    const merged = withLostLaunches(setup, document, this.kernels);
    const indexOf = (launch?: Launch) => merged.launches.indexOf(launch as Launch);
    const swept = document.launches?.[document.tune?.launch ?? 0];
    const isLost = !more.tune && indexOf(swept) >= 0 && !kernelNamed(this.kernels, swept?.kernel ?? "");
    const sweep = isLost
      ? withSweptLaunch(document.tune, indexOf(swept))
      : withSweptLaunch(tune, indexOf(setup.launches[placeOf(tune?.launch ?? 0)]));
    saveSettings(this.drafts, { ...tidied(merged, this.kernels), steps, tune: sweep }, shelf);
  }
}
