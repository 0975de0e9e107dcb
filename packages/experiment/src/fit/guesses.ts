import type { Device, Kernel, Launch, Setup } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { isCounter, isParameter, noUsage, type Usage } from "@clplay/source/usage";
import { allLaunches, kernelNamed, kindOf, lacksSize, withLaunch, withNamedArguments } from "../plan/index.ts";
import type { Stray } from "./trial.ts";

export interface FitSubject {
  /** As the user has it. */
  given: Setup;
  kernels: Kernel[];
  usages?: Record<string, Usage>;
  device: Device;
  /** Whether other programs will be held against its outputs. */
  isCompared?: boolean;
  hasSteps?: boolean;
}

/** Tells what clplay has proposed from what the user has set. */
export class Guesses {
  private readonly launches: Launch[];
  private readonly ownLaunches: number;

  constructor(readonly subject: FitSubject) {
    const { given, kernels } = subject;
    const setup = kernels.length > 0 ? withLaunch(given, kernels, true) : given;
    this.launches = allLaunches(setup).map((launch) => withNamedArguments(launch, kernels));
    this.ownLaunches = setup.launches.length;
  }

  /** The parameters of the run's own launches whose value or size is a guess. */
  get names(): string[] {
    const names = this.launches.slice(0, this.ownLaunches).flatMap(({ args }, launch) =>
      this.parametersOf(launch).flatMap(({ name }) => {
        const own = args?.find((argument) => argument.name === name);
        const buffer = own ? own.buffer : name;
        return typeof buffer === "string" && this.isSizeOpen(buffer) ? name : [];
      }),
    );
    return [...new Set(names)];
  }

  /** The buffers whose size is a guess, and the guesses that may cause a race. */
  doubtsOfCheck(setup: Setup) {
    const sizes = Object.keys(setup.buffers).filter((buffer) => this.isSizeOpen(buffer));
    return { sizes, races: this.behindRaces(setup) };
  }

  /** Expected values were worked out for the guesses as they are. */
  get areReliedOn(): boolean {
    return Object.values(this.subject.given.buffers).some(({ expect }) => expect?.values ?? expect?.file);
  }

  /** Whether two kernels are to agree on the guesses. */
  get areCompared(): boolean {
    const { isCompared, given } = this.subject;
    return !this.areReliedOn && (isCompared || Object.values(given.buffers).some(({ expect }) => expect?.reference));
  }

  parametersOf(launch: number) {
    return kernelNamed(this.subject.kernels, this.launches[launch]?.kernel ?? "")?.parameters ?? [];
  }

  usageOf(launch: number): Usage {
    return entryOf(this.subject.usages, this.launches[launch]?.kernel) ?? noUsage();
  }

  isOpen(launch: number, name: string): boolean {
    return !this.launches[launch]?.args?.some((argument) => argument.name === name);
  }

  /** A reference's open values are those of the launch that it checks. */
  isValueOpen(launch: number, name: string): boolean {
    const parameter = this.parametersOf(launch).find((other) => other.name === name);
    return launch < this.ownLaunches && !!parameter && kindOf(parameter) === "value" && this.isOpen(launch, name);
  }

  isGlobalOpen(launch: number): boolean {
    return !this.launches[launch]?.global;
  }

  isSizeOpen(buffer: string): boolean {
    return lacksSize(entryOf(this.subject.given.buffers, buffer) ?? {});
  }

  isContentOpen(buffer: string): boolean {
    const spec = entryOf(this.subject.given.buffers, buffer);
    return !spec || (spec.propose === true && !spec.init);
  }

  usesAt({ launch, at }: Stray) {
    return this.usageOf(launch).uses.filter((use) => use.at === at);
  }

  /** The parameters that say how far the ids and counters in an access's index go. */
  limitsAt(stray: Stray): string[] {
    const { limits } = this.usageOf(stray.launch);
    const terms = this.countersAt(stray).flatMap((counter) => limits[counter]?.flat() ?? []);
    return terms.flatMap(({ names }) => names.filter(isParameter));
  }

  countersAt(stray: Stray): string[] {
    return this.usesAt(stray).flatMap(({ index }) => index.flatMap(({ names }) => names.filter(isCounter)));
  }

  /** The guesses that can make work-items meet at one place: a work-group's shape, and the content of tables of indices. */
  private behindRaces(setup: Setup): string[] {
    return setup.launches.flatMap(({ local = [] }, launch) => {
      const tables = this.usageOf(launch).uses.flatMap(({ from, mode }) => (mode === "write" ? from : []));
      const buffers = tables.flatMap((name) => bufferOf(setup, launch, name) ?? []);
      return [
        ...(local.length > 1 && !this.launches[launch]?.local ? ["the local size"] : []),
        ...buffers.filter((buffer) => this.isContentOpen(buffer)),
      ];
    });
  }

  /** The guesses that an access's index is worked out from, or that say how far it goes. */
  behind(stray: Stray, setup: Setup): string[] {
    const { launch, overrun } = stray;
    const isPastEnd = overrun?.needs.every((size) => size > 0);
    const limits = isPastEnd || !overrun ? this.limitsAt(stray) : [];
    const sources = [...this.usesAt(stray).flatMap(({ from }) => from), ...limits];
    const isGuess = (name: string) => {
      const buffer = bufferOf(setup, launch, name);
      return buffer === undefined ? this.isValueOpen(launch, name) : this.isContentOpen(buffer);
    };
    const buffer = isPastEnd ? bufferOf(setup, launch, overrun?.object) : undefined;
    return [
      ...sources.filter(isGuess),
      ...(buffer !== undefined && this.isSizeOpen(buffer) ? [`the size of ${buffer}`] : []),
      ...(isPastEnd && this.countersAt(stray).length > 0 && this.isGlobalOpen(launch) ? ["the global size"] : []),
    ];
  }
}

export const argumentOf = (setup: Setup, launch: number, name?: string) =>
  allLaunches(setup)[launch]?.args?.find((argument) => argument.name === name);

export const bufferOf = (setup: Setup, launch: number, name?: string) =>
  argumentOf(setup, launch, name)?.buffer ?? undefined;
