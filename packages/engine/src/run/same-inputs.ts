import { scopeOf } from "@clplay/experiment/expression";
import { dataFilesOf, kernelNamed, setupOf, withLaunch } from "@clplay/experiment/plan";
import { type Binding, bindInputs, type Side, settled } from "@clplay/experiment/variants";
import type { Execution } from "@clplay/jobs/run";
import { badInput, type ClDocument, entryOf, type Launch, type Setup } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import { idOf } from "@clplay/source/usage";
import { sha256 } from "../build/prepared-program.ts";
import { type Launchable, withDocument } from "./launchable.ts";
import { completedSetup } from "./plan.ts";

export function sideOf({ project: { document }, kernels, target }: Launchable): Side {
  const scope = scopeOf(optionsOf(document, target.device).defines);
  return { setup: withLaunch(setupOf(document), kernels), steps: document.steps, kernels, scope };
}

/** Two documents can have different data under one name. The own one then gets another. */
function withFilesOf(first: ClDocument, own: Launchable): Launchable {
  const { files, buffers = {}, launches = [] } = own.project.document;
  const textOf = (name: string, among = files) => JSON.stringify(entryOf(among, name)) ?? "";
  const theirs = dataFilesOf(first.buffers ?? {}, first.launches);
  const moved = new Map(
    dataFilesOf(buffers, launches)
      .filter((name) => textOf(name) !== textOf(name, first.files))
      .map((name) => [name, `${sha256(textOf(name)).slice(0, 8)}/${name}`]),
  );
  const renamed = (key: string, value: unknown) =>
    key === "file" && typeof value === "string" ? value.replace(/^[^:]*/, (name) => moved.get(name) ?? name) : value;
  const setup: Setup =
    moved.size > 0 ? JSON.parse(JSON.stringify({ buffers, launches }), renamed) : { buffers, launches };
  return withDocument(own, {
    ...setup,
    files: Object.fromEntries([
      ...Object.entries(files).map(([name, file]) => [moved.get(name) ?? name, file] as const),
      ...Object.entries(first.files).filter(([name]) => theirs.includes(name)),
    ]),
  });
}

/** A larger step from one work-item to the next is likelier a row's length. */
const WIDEST_VECTOR = 16;

/** The elements that each work-item of the last launch writes, as with `vstore4(v, i, out)` or `out[4 * i + k]`. */
function writtenByItem({ usages }: Launchable, { setup }: Side): number {
  const uses = entryOf(usages, setup.launches.at(-1)?.kernel)?.uses ?? [];
  const terms = uses.flatMap(({ mode, array, index }) => (mode === "write" && !array ? index : []));
  const steps = terms.filter(({ factor, names }) => String(names) === idOf("global", 0) && factor <= WIDEST_VECTOR);
  return Math.max(1, ...steps.map(({ factor }) => factor));
}

export interface OnSameInputs {
  binding: Binding;
  /** With the sizes that it leaves open proposed for its own kernels. */
  proposed: Launchable;
  /** With those taken from the first, where its kernels have as many dimensions. */
  inherited?: Launchable;
  /** The same for a kernel that writes more or fewer values in each work-item, and so may need another number of work-items. */
  rescaled?: Launchable;
}

/** Puts a program on the inputs of `first`, whose setup is complete. Throws where they cannot be had. */
export async function onInputsOf(
  first: Launchable,
  variant: Launchable,
  { label, scratch, signal }: { label: string; scratch?: string[]; signal?: AbortSignal },
): Promise<OnSameInputs> {
  const own = withFilesOf(first.project.document, variant);
  const [theirs, mine] = [sideOf(first), sideOf(own)];
  const binding = bindInputs(theirs, mine, label, scratch);
  const { setup, steps, isTwin } = binding;
  const widening = (binding.widening * writtenByItem(own, mine)) / writtenByItem(first, theirs);
  const launching = (launches: Launch[]) => withDocument(own, { ...setup, launches, steps });

  /** A launch that has all its arguments is proposed no local size, though its kernel may need one. */
  async function withGroups(launches: Launch[]): Promise<Launch[]> {
    const isOpen = (at: number) => launches[at]?.global && !launches[at].local && !mine.setup.launches[at]?.args;
    if (!launches.some((_, at) => isOpen(at))) return launches;
    const bare = launches.map(({ args: _, ...launch }) => launch);
    const alone = await completedSetup(withDocument(own, { buffers: {}, launches: bare }), signal);
    return launches.map((launch, at) => (isOpen(at) ? { ...launch, local: alone.launches[at]?.local } : launch));
  }

  const likeOf = (at: number) => theirs.setup.launches.at(isTwin ? at : -1);
  const sizesOf = (sizes: Launch["global"]) => sizes?.map((size) => settled(size, theirs.scope, mine.scope));
  const withLocal = (launch: Launch, at: number) =>
    launch.local || mine.setup.launches[at]?.global || kernelNamed(own.kernels, launch.kernel)?.requiredWorkGroupSize
      ? launch
      : { ...launch, local: sizesOf(likeOf(at)?.local) };
  const open = setup.launches.flatMap((launch, at) => (launch.global ? [] : { launch, like: likeOf(at) }));
  const hasSameDimensions = open.every(({ launch, like }) => {
    const dimensions = launch.local?.length ?? entryOf(own.usages, launch.kernel)?.dimensions;
    return !dimensions || dimensions === like?.global?.length;
  });
  const proposed = launching(await withGroups(setup.launches));
  if (open.length === 0 || !hasSameDimensions) return { binding, proposed };
  const sized = setup.launches.map((launch, at) =>
    launch.global
      ? launch
      : { ...launch, global: sizesOf(likeOf(at)?.global), offset: launch.offset ?? sizesOf(likeOf(at)?.offset) },
  );
  const inherited = launching((await withGroups(isTwin ? sized.map(withLocal) : sized)).map(withLocal));
  if (widening === 1) return { binding, proposed, inherited };
  const factor = widening > 1 ? `/ ${Math.round(widening)}` : `* ${Math.round(1 / widening)}`;
  const scaled = sized.map((launch, at) =>
    setup.launches[at]?.global
      ? launch
      : { ...launch, global: launch.global?.with(0, `(${launch.global[0]}) ${factor}`) },
  );
  return { binding, proposed, inherited, rescaled: launching(await withGroups(scaled)) };
}

/** Only the compilers know how a struct lies in memory, and only a data file how long it is. */
export function checkSameBuffers(own: Execution, first: Execution, { shared }: Binding, label: string): void {
  const formOf = ({ buffers }: Execution, name: string) => {
    const { layout, count } = buffers.find((buffer) => buffer.name === name)?.result ?? {};
    return JSON.stringify([count, layout?.size, layout?.slots.map(({ path: _, ...slot }) => slot)]);
  };
  const other = shared.find((name) => formOf(own, name) !== formOf(first, name));
  if (other !== undefined) throw badInput(`Its ${other} has another layout or size than that of ${label}.`);
}
