import { kernelNamed, launchesOfAnyProgram, setupOf } from "@clplay/experiment/plan";
import { badInput, type ClDocument, type Kernel, type Launch, limits, type Variant } from "@clplay/protocol";
import { type Build, isBuilt } from "../build/built.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { buildToLaunch, type LaunchableBuild, type LaunchOptions, withDocument } from "../run/launchable.ts";
import { startParsing } from "../run/watch/parse.ts";

export interface VariantOrder extends Variant {
  project: Project;
  /** What its result calls its file. The default is the main file's name. */
  file?: string;
}

export interface BuiltVariant {
  order: VariantOrder;
  build: LaunchableBuild;
  /** For a first variant whose kernel its document does not launch: the document's own run, which has the inputs. */
  inputs?: LaunchableBuild;
}

export type VariantOptions = LaunchOptions & { watch?: boolean };

/** A source alone may need the defines that the first's document has. */
async function buildSource(
  engine: Engine,
  order: VariantOrder,
  first: VariantOrder,
  target: Target,
  options: VariantOptions,
) {
  const { signal, timeoutSeconds, watch = true } = options;
  const build = (inherited: ClDocument["defines"]) => {
    const { document } = order.project;
    const { project } = withDocument(order, { defines: { ...inherited, ...document.defines, ...order.defines } });
    return engine.builds.build(project, target, {
      signal,
      timeoutSeconds,
      role: "run",
      onPrepared: watch ? (program) => startParsing(engine, program, target) : undefined,
    });
  };
  const own = await build({});
  const { defines } = first.project.document;
  const again = !isBuilt(own) && !own.error && defines && !order.project.document.launches && (await build(defines));
  return again && isBuilt(again) ? again : own;
}

/** A kernel that the document does not launch has the sizes that it has as a reference, if it is one. */
function launchOf(kernel: string, document: ClDocument): Launch {
  const { global, local, offset } = launchesOfAnyProgram(setupOf(document)).find((one) => one.kernel === kernel) ?? {};
  return { kernel, global, local, offset };
}

const parameterNames = (launches: Launch[], kernels: Kernel[]) =>
  launches.flatMap(({ kernel }) => kernelNamed(kernels, kernel)?.parameters ?? []).map(({ name }) => name);

/** The launches that a variant starts from, where they are not its document's. */
function otherLaunches({ project: { document }, result: { kernels } }: Build, kernel?: string, first?: BuiltVariant) {
  const { launches = [] } = document;
  if (kernel !== undefined)
    return launches.some((one) => one.kernel === kernel) ? undefined : [launchOf(kernel, document)];
  const theirs = first?.build.project.document.launches ?? [];
  const isTwin = launches.length === 0 && theirs.length > 0 && theirs.every((one) => kernelNamed(kernels, one.kernel));
  return isTwin ? theirs.map((one) => ({ kernel: one.kernel })) : undefined;
}

/** Builds each variant, and applies what sets it apart and the flags. An `--arg` goes to the first, or else to all that have it. */
export async function buildVariants(
  engine: Engine,
  given: VariantOrder[],
  targetOf: (at: number, order: VariantOrder) => Target,
  options: VariantOptions,
): Promise<BuiltVariant[]> {
  const { signal, timeoutSeconds, adapt, overrides = { args: new Map<string, string>() } } = options;
  const [head, second] = given;
  if (!head) throw badInput("There is nothing to compare.");
  let orders = given;
  if (!second) {
    const { result } = await buildSource(engine, head, head, targetOf(0, head), options);
    if (result.ok && (result.kernels.length < 2 || (head.kernel ?? overrides.kernel) !== undefined))
      throw badInput("There is only one variant. Name a second, or a file with several kernels.");
    if (result.ok) orders = result.kernels.map(({ name }) => ({ ...head, kernel: name, name: `${head.name}:${name}` }));
  }
  if (orders.length > limits.variants)
    throw badInput(`${orders.length} variants are over the limit of ${limits.variants}. clplay tune takes more.`);

  const built: BuiltVariant[] = [];
  const unused = new Set(overrides.args.keys());
  let taken: string[] = [];
  for (const [at, order] of orders.entries()) {
    const source = await buildSource(engine, order, head, targetOf(at, order), options);
    if (!isBuilt(source)) {
      built.push({ order, build: { ...source, kernels: [], fieldWarnings: [] } });
      continue;
    }
    const { kernels } = source.result;
    const {
      kernel = overrides.kernel,
      global = overrides.global,
      local = overrides.local,
      offset = overrides.offset,
    } = order;
    const { launches: documented = [] } = source.project.document;
    const other = otherLaunches(source, kernel, built[0]);

    const launchable = (changes: Partial<ClDocument>, own: Omit<Variant, "name">) => {
      const { project, target } = withDocument(source, changes);
      const { launches = [] } = project.document;
      const launched = own.kernel
        ? [{ kernel: own.kernel }]
        : launches.length > 0
          ? launches
          : kernels.map(({ name }) => ({ kernel: name }));
      const names = parameterNames(launched, kernels);
      const args = new Map([...overrides.args].filter(([name]) => names.includes(name) && !taken.includes(name)));
      for (const name of args.keys()) unused.delete(name);
      const isAsItIs = adapt && Object.values(own).every((value) => value === undefined);
      const how = {
        signal,
        timeoutSeconds,
        adapt,
        role: "run",
        overrides: isAsItIs ? undefined : { ...own, args },
      } as const;
      return buildToLaunch(engine, { project, target }, how);
    };
    const changes = other && { launches: other, ...(documented.length > 0 && { buffers: {}, steps: undefined }) };
    const hasInputs = at === 0 && other && documented.some((launch) => kernelNamed(kernels, launch.kernel));
    const inputs = hasInputs ? await launchable({}, {}) : undefined;
    if (inputs) taken = [...overrides.args.keys()].filter((name) => !unused.has(name));
    built.push({ order, inputs, build: await launchable(changes ?? {}, { kernel, global, local, offset }) });
    if (at === 0) taken = [...overrides.args.keys()].filter((name) => !unused.has(name));
  }
  const [stray] = built.every(({ build }) => isBuilt(build)) ? unused : [];
  if (stray) throw badInput(`--arg ${stray}: no variant's kernel has a parameter of that name.`);
  return built;
}
