import { scopeOf } from "@clplay/experiment/expression";
import { configurationsOf, localSizesToTry } from "@clplay/experiment/tuning";
import { badInput, type Configuration } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import type { Target } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import type { Launchable } from "../run/launchable.ts";
import { completedSetup } from "../run/plan.ts";

/** A swept define that the document does not set starts at its first value, so that the document builds. */
export function withStartingDefines(project: Project, { device }: Target): Project {
  const { document } = project;
  const set = optionsOf(document, device).defines;
  const firsts = Object.entries(document.tune?.defines ?? {}).flatMap(([name, [first = ""]]) =>
    set.has(name) ? [] : [[name, first]],
  );
  return { ...project, document: { ...document, defines: { ...Object.fromEntries(firsts), ...document.defines } } };
}

/** The run that is tuned, and the configurations to try it in. */
export async function prepareSweep(start: Launchable, signal: AbortSignal) {
  const { project, target, kernels } = start;
  const setup = await completedSetup(start, signal);
  const { tune: spec = {}, launches } = project.document;
  const launch = spec.launch ?? 0;
  const swept = setup.launches[launch];
  const kernel = kernels.find(({ name }) => name === swept?.kernel);
  if (!swept || !kernel)
    throw badInput(`tune.launch is ${launch}, but the launches count from 0 to ${setup.launches.length - 1}.`);
  const scope = scopeOf(optionsOf(project.document, target.device).defines);
  // A local size that was only proposed binds nobody.
  const locals = localSizesToTry(spec, { ...swept, local: launches?.[launch]?.local }, kernel, target.device, scope);
  const sharesStart = ({ defines }: Configuration) =>
    Object.entries(defines).every(([name, value]) => scope(name) === value);
  return { setup, launch, sharesStart, ...configurationsOf({ spec, locals, scope, ownLocal: swept.local }) };
}
