import { referenceDocument } from "@clplay/experiment/plan";
import { settled, settledArgument } from "@clplay/experiment/variants";
import type { StoredExpectation } from "@clplay/jobs/run";
import { badInput, ClplayError, type Diagnostic, type Expect, hasOwnProgram, isErrorOf } from "@clplay/protocol";
import { macroUseIn } from "@clplay/source/macros";
import { builtOrThrow } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { type ApartOptions, executeApart, expecting, faultInside } from "./apart.ts";
import { buildToLaunch, type Launchable, withDocument } from "./launchable.ts";
import { completedSetup } from "./plan.ts";
import { onInputsOf, sideOf } from "./same-inputs.ts";

type Options = ApartOptions & { check?: boolean; watch?: boolean };

/** A define that the source never names, such as a misspelt one, makes no other program. */
function isSameRun(own: Launchable, reference: Launchable, defines: string[]): boolean {
  const textsOf = ({ program }: Launchable) => Object.values(program.sources.files);
  const workOf = (built: Launchable) => {
    const { setup, scope } = sideOf(built);
    const read = defines.filter((name) => textsOf(built).some((text) => macroUseIn(text, name).read !== "never"));
    const launches = setup.launches.map(({ kernel, global = [], args = [] }) => [
      kernel,
      global.map((size) => settled(size, scope)),
      args.map((argument) => settledArgument(argument, scope)).map(({ buffer, value, expr }) => [buffer, value, expr]),
    ]);
    return JSON.stringify([textsOf(built), read.map(scope), launches]);
  };
  return workOf(own) === workOf(reference);
}

async function runReference(engine: Engine, own: Launchable, expect: Expect, options: Options) {
  const { signal, timeoutSeconds, check } = options;
  const { project, target } = own;
  // A binary's reference is made from its source.
  const document = referenceDocument({ ...project.document, main: (own.source ?? own).project.document.main }, expect);
  if (!Object.hasOwn(document.files, document.main)) throw badInput("It is not among the document's files.");
  const order = { project: { ...project, document }, target };
  const built = builtOrThrow(await buildToLaunch(engine, order, { signal, timeoutSeconds, role: "run" }));
  const {
    binding,
    proposed,
    inherited = proposed,
  } = await onInputsOf(own, built, { label: "the checked run", signal });
  const isWatched = target.device.type !== "simulator" && (check || options.watch !== false);
  const { fault } = isWatched ? await faultInside(engine, inherited, { signal, timeoutSeconds, check }) : {};
  if (fault) throw badInput(fault);
  const execution = await executeApart(engine, inherited, options);
  const isItself = isSameRun(own, inherited, Object.keys(expect.defines ?? {}));
  return { execution, binding, isItself };
}

function describeReference({ reference = [], source, defines = {} }: Expect): string {
  const values = Object.entries(defines).map(([name, value]) => `${name}=${value}`);
  return `kernel ${reference.at(-1)?.kernel}${source ? ` of ${source}` : ""}${values.length > 0 ? ` with ${values.join(" ")}` : ""}`;
}

/** For each buffer whose reference has a source or defines of its own: what that program makes of the same inputs. */
export async function expectedByPrograms(engine: Engine, open: Launchable, options: Options) {
  const against = new Map<string, StoredExpectation>();
  const diagnostics: Diagnostic[] = [];
  const asking = Object.entries(open.project.document.buffers ?? {}).filter(([, { expect }]) => hasOwnProgram(expect));
  const own = asking.length > 0 ? withDocument(open, await completedSetup(open, options.signal)) : open;
  const done = new Map<string, Awaited<ReturnType<typeof runReference>>>();
  for (const [name, { expect = {} }] of asking) {
    const { reference, source, defines, abs, rel, ulp } = expect;
    const [key, label] = [JSON.stringify([reference, source, defines]), describeReference(expect)];
    try {
      const made = done.get(key) ?? (await runReference(engine, own, expect, options));
      const { execution, binding, isItself } = made;
      const doubts = done.has(key) ? [] : binding.diagnostics.filter(({ severity }) => severity === "warning");
      diagnostics.push(...doubts.map((doubt) => ({ ...doubt, message: `The reference ${label}: ${doubt.message}` })));
      done.set(key, made);
      const buffer = execution.buffers.find((one) => one.name === name && binding.shared.includes(name));
      if (!buffer) throw badInput(`No launch of it takes ${name}. Pass it to one in "args".`);
      against.set(name, { ...expecting(buffer, `the ${label}`, { abs, rel, ulp }), isItself });
    } catch (error) {
      if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
      throw badInput(`The reference ${label} failed: ${error.message}`);
    }
  }
  return { against: Object.fromEntries(against), diagnostics };
}
