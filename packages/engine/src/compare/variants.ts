import { kernelNamed, kindOf, launchesOfAnyProgram, setupOf } from "@clplay/experiment/plan";
import { badInput, type ClDocument, type Launch, limits, type Variant } from "@clplay/protocol";
import { type Build, isBuilt } from "../build/built.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { buildToLaunch, type LaunchableBuild, type LaunchOptions, withDocument } from "../run/launchable.ts";
import type { LaunchOverrides } from "../run/overrides.ts";
import { startParsing } from "../run/watch/parse.ts";
import { checkMacros, namesInSetup } from "../tune/macros.ts";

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

export type VariantOptions = LaunchOptions & { watch?: boolean; scratch?: string[] };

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

/** The launches that a variant starts from, where they are not its document's. */
function otherLaunches({ project: { document }, result: { kernels } }: Build, kernel?: string, first?: BuiltVariant) {
  const { launches = [] } = document;
  if (kernel !== undefined)
    return launches.some((one) => one.kernel === kernel) ? undefined : [launchOf(kernel, document)];
  const theirs = first?.build.project.document.launches ?? [];
  const isTwin = launches.length === 0 && theirs.length > 0 && theirs.every((one) => kernelNamed(kernels, one.kernel));
  return isTwin ? theirs.map((one) => ({ kernel: one.kernel })) : undefined;
}

/** Hands out `--arg`. A buffer that the first variant has been given reaches the others through it. */
class Arguments {
  private readonly ofFirst = new Set<string>();
  readonly unused: Set<string>;

  constructor(private readonly all = new Map<string, string>()) {
    this.unused = new Set(all.keys());
  }

  takenBy({ project, result: { kernels } }: Build, kernel: string | undefined, isFirst: boolean): Map<string, string> {
    const launched = kernel === undefined ? (project.document.launches ?? []).map((one) => one.kernel) : [kernel];
    const names = kernels
      .flatMap(({ name, parameters = [] }) => (launched.length === 0 || launched.includes(name) ? parameters : []))
      .flatMap((parameter) =>
        kindOf(parameter) === "buffer" && this.ofFirst.has(parameter.name) ? [] : parameter.name,
      );
    for (const name of names) {
      this.unused.delete(name);
      if (isFirst) this.ofFirst.add(name);
    }
    return new Map([...this.all].filter(([name]) => names.includes(name)));
  }
}

/** One variant alone stands for its file's kernels. */
async function expanded(engine: Engine, order: VariantOrder, target: Target, options: VariantOptions) {
  const { result } = await buildSource(engine, order, order, target, options);
  if (!result.ok) return [order];
  if (result.kernels.length < 2 || (order.kernel ?? options.overrides?.kernel) !== undefined)
    throw badInput("There is only one variant. Name a second, or a file with several kernels.");
  return result.kernels.map(({ name }) => ({ ...order, kernel: name, name: `${order.name}:${name}` }));
}

/** Variants that a define does not tell apart would be one program under several names. */
async function checkDefines(engine: Engine, variants: BuiltVariant[], options: VariantOptions): Promise<void> {
  for (const document of new Set(variants.map(({ order }) => order.project.document))) {
    const alike = variants.filter(({ order, build }) => order.project.document === document && isBuilt(build));
    const inSizes = alike.flatMap(({ build }) => [...namesInSetup(build)]);
    const values = new Map<string, string[]>();
    const configurations = alike.map(({ order }) => {
      const own = Object.entries(order.defines ?? {}).map(([name, value]) => [name, String(value)] as const);
      for (const [name, value] of own)
        if (!inSizes.includes(name)) values.set(name, [...(values.get(name) ?? []), value]);
      return { defines: Object.fromEntries(own), local: null };
    });
    const start = alike[0] && withDocument(alike[0].build, { tune: { defines: Object.fromEntries(values) } });
    if (start) await checkMacros(engine, start, configurations, options, "varied");
  }
}

const hasName = ({ order, build }: BuiltVariant, name: string) =>
  Object.hasOwn(order.project.document.buffers ?? {}, name) ||
  build.kernels.some(({ parameters = [] }) => parameters.some((parameter) => parameter.name === name));

/** Builds each variant, and applies what sets it apart and the flags. */
export async function buildVariants(
  engine: Engine,
  given: VariantOrder[],
  targetOf: (at: number, order: VariantOrder) => Target,
  options: VariantOptions,
): Promise<BuiltVariant[]> {
  const { signal, timeoutSeconds, adapt, overrides: flags } = options;
  const [head, second] = given;
  if (!head) throw badInput("There is nothing to compare.");
  const orders = second ? given : await expanded(engine, head, targetOf(0, head), options);
  if (orders.length > limits.variants)
    throw badInput(`${orders.length} variants are over the limit of ${limits.variants}. clplay tune takes more.`);

  const built: BuiltVariant[] = [];
  const args = new Arguments(flags?.args);
  function launchable(source: Build, own: Omit<LaunchOverrides, "args">) {
    const isAsItIs = adapt && Object.values(own).every((value) => value === undefined);
    const overrides = isAsItIs ? undefined : { ...own, args: args.takenBy(source, own.kernel, built.length === 0) };
    const { project, target } = source;
    return buildToLaunch(engine, { project, target }, { signal, timeoutSeconds, adapt, overrides, role: "run" });
  }
  for (const [at, order] of orders.entries()) {
    const source = await buildSource(engine, order, head, targetOf(at, order), options);
    if (!isBuilt(source)) {
      built.push({ order, build: { ...source, kernels: [], fieldWarnings: [] } });
      continue;
    }
    const { kernel = flags?.kernel, global = flags?.global, local = flags?.local, offset = flags?.offset } = order;
    const { launches: documented = [] } = source.project.document;
    const launches = otherLaunches(source, kernel, built[0]);
    const changes = launches && { launches, ...(documented.length > 0 && { buffers: {}, steps: undefined }) };
    const hasInputs = at === 0 && launches && documented.some((one) => kernelNamed(source.result.kernels, one.kernel));
    const inputs = hasInputs ? await launchable(source, {}) : undefined;
    const build = await launchable(withDocument(source, changes ?? {}), { kernel, global, local, offset });
    built.push({ order, inputs, build });
  }
  const areBuilt = built.every(({ build }) => isBuilt(build));
  const [stray] = areBuilt ? args.unused : [];
  if (stray) throw badInput(`--arg ${stray}: no variant's kernel has a parameter of that name.`);
  const unknown = options.scratch?.find((name) => areBuilt && !built.some((variant) => hasName(variant, name)));
  if (unknown) throw badInput(`--scratch ${unknown}: no variant has a buffer of that name.`);
  await checkDefines(engine, built, options);
  return built;
}
