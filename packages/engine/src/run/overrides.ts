import { splitArrayName } from "@clplay/experiment/data-files";
import { scopeOf } from "@clplay/experiment/expression";
import {
  about,
  elementType,
  kindOf,
  matchArguments,
  randomBeside,
  setupOf,
  untoldParameters,
  withLaunch,
  withoutUnusedBuffers,
} from "@clplay/experiment/plan";
import { isValues, scalarFrom, sizeFrom, valuesFrom } from "@clplay/experiment/typed";
import { absolutePath, statOf } from "@clplay/jobs/disk";
import {
  type Argument,
  badInput,
  type ClDocument,
  dataFormats,
  type Init,
  type Kernel,
  openCopyOf,
  type Parameter,
  type Setup,
  type Size,
  splitUnlaunched,
} from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { optionsOf } from "@clplay/source/options";

/** What `--kernel`, `--global`, `--local`, `--offset` and `--arg` ask for. An argument's text is read once its parameter is known. */
export interface LaunchOverrides {
  kernel?: string;
  global?: Size[];
  local?: Size[];
  offset?: Size[];
  args: Map<string, string>;
}

/** Reads `[FORMAT:]FILE[:ARRAY]`, after an `@` where the name would pass for numbers or a word. */
export function dataFileArgument(text: string) {
  const given = text.replace(/^@/, "");
  // A file may have a colon in its own name.
  const format = statOf(given) ? undefined : dataFormats.find((name) => given.startsWith(`${name}:`));
  const { file, array } = splitArrayName(format ? given.slice(format.length + 1) : given);
  return { path: absolutePath(file), array, format };
}

function initFrom(text: string, document: ClDocument): Init {
  if (text === "random") return randomBeside(document.buffers);
  if (text === "zero" || text === "ramp") return { kind: text };
  if (isValues(text)) {
    const values = valuesFrom(text);
    return values.length === 1 && !text.startsWith("[")
      ? { kind: "constant", value: values[0] ?? 0 }
      : { kind: "values", values };
  }
  return { kind: "file", ...addDataFile(text, document, "numbers, zero, ramp, random") };
}

function addDataFile(text: string, document: ClDocument, otherwise: string) {
  const { path, array, format } = dataFileArgument(text);
  if (!statOf(path)) throw badInput(`"${text}" is not ${otherwise} or a file that exists.`);
  const file = `${Object.keys(document.files).length}-${baseName(path)}`;
  document.files[file] = { path };
  return { file: array === undefined ? file : `${file}:${array}`, ...(format && { format }) };
}

/** No expression has an extension or an `@`. */
const NAMES_FILE = /^@|\.[a-z]\w+(:.*)?$/i;
/** `&x` or `&x[32]`, as in C. */
const POINTER = /^&([^[\]]+)(?:\[(.+)\])?$/;

function argumentFrom(
  text: string,
  parameter: Parameter,
  old: Argument | undefined,
  document: ClDocument & { buffers: NonNullable<ClDocument["buffers"]> },
): Argument {
  const { name } = parameter;
  const kind = kindOf(parameter);
  if (kind === "local") return { name, localBytes: sizeFrom(text) };
  if (kind === "sampler") throw badInput(`${name} is a sampler, which only a document can set.`);
  if (text === "null") return { name, buffer: null };
  if (kind === "value") {
    if (!isValues(text) && NAMES_FILE.test(text)) return { name, ...addDataFile(text, document, "a value") };
    return about(`--arg ${name}`, () => scalarFrom(text, parameter, scopeOf(optionsOf(document).defines)));
  }
  const [, pointed, offset] = POINTER.exec(text) ?? [];
  if (pointed === name) document.buffers[name] ??= { init: { kind: "ramp" } };
  if (pointed) return { name, buffer: pointed, ...(offset && { offset: sizeFrom(offset) }) };
  const buffer = old?.buffer ?? name;
  const init = initFrom(text, document);
  const fresh =
    kind === "image" ? { image: { order: "RGBA", channelType: "FLOAT" } as const } : { type: elementType(parameter) };
  document.buffers[buffer] = { ...(document.buffers[buffer] ?? fresh), init };
  return { name, buffer, ...(old?.offset !== undefined && { offset: old.offset }) };
}

/** A kernel that the document does not launch gets what was once set for it in the page. */
function withSettingsOf(kernel: string | undefined, whole: ClDocument): ClDocument {
  const { document, unlaunched = {} } = splitUnlaunched(whole);
  const hasIt = ({ launches = [] }: Partial<Setup>) => launches.some((launch) => launch.kernel === kernel);
  const stored = hasIt(document) ? undefined : Object.values(unlaunched).findLast(hasIt);
  return stored ? { ...document, steps: undefined, tune: undefined, ...stored } : document;
}

export function withLaunchOverrides(whole: ClDocument, kernels: Kernel[], overrides: LaunchOverrides): ClDocument {
  const { kernel, global, local, offset, args: given } = overrides;
  const original = withSettingsOf(kernel, whole);
  let setup = setupOf(original);
  if (kernel !== undefined) {
    if (!kernels.some(({ name }) => name === kernel))
      throw badInput(`There is no kernel "${kernel}". The kernels are: ${kernels.map(({ name }) => name).join(", ")}.`);
    const own = setup.launches.filter((launch) => launch.kernel === kernel);
    setup =
      own.length > 0
        ? withoutUnusedBuffers({ ...setup, launches: own }, kernels)
        : { buffers: {}, launches: [{ kernel }] };
  }
  if (setup.launches.length === 0 && kernels.length > 1) {
    throw badInput(
      `${original.main} has several kernels. Choose one with --kernel:${kernels.map(({ name }) => `\n  ${name}`).join("")}`,
    );
  }
  const { launches } = withLaunch(setup, kernels);
  if ((global ?? local ?? offset) !== undefined && launches.length > 1)
    throw badInput(
      "The document has several launches. Choose the one for --global, --local and --offset with --kernel.",
    );
  const isOwn = setupOf(original).launches.some((launch) => launch.kernel === launches[0]?.kernel);
  const steps = isOwn || !original.launches?.length ? original.steps : undefined;
  // `tune.launch` counts the launches, which `--kernel` has just thinned out.
  const tune = original.tune && kernel !== undefined ? { ...original.tune, launch: 0 } : original.tune;
  const document = { ...original, steps, tune, files: { ...original.files }, buffers: openCopyOf(setup.buffers) };
  const unused = new Set(given.keys());
  const overridden = launches.map((launch) => {
    const built = kernels.find(({ name }) => name === launch.kernel);
    if (built && !built.parameters && given.size > 0) throw untoldParameters(built);
    const parameters = built?.parameters ?? [];
    const sized = { ...launch, ...(global && { global }), ...(local && { local }), ...(offset && { offset }) };
    if (!parameters.some(({ name }) => given.has(name))) return sized;
    const old = matchArguments(parameters, launch.args);
    const args = parameters.flatMap((parameter, at): Argument[] => {
      const text = given.get(parameter.name);
      unused.delete(parameter.name);
      if (text !== undefined) return [argumentFrom(text, parameter, old[at], document)];
      return old[at] ? [{ ...old[at], name: parameter.name }] : [];
    });
    return { ...sized, args };
  });
  const [stray] = unused;
  if (stray) throw badInput(`--arg ${stray}: no launched kernel has a parameter of that name.`);
  return { ...document, launches: overridden };
}
