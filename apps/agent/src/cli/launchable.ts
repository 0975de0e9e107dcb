import type { Target } from "@clplay/engine/drivers/catalog";
import type { Engine } from "@clplay/engine/engine";
import type { Project } from "@clplay/engine/project/includes";
import { dataFilesOf, describeMissingFile } from "@clplay/experiment/plan";
import { statOf } from "@clplay/jobs/disk";
import { badInput, type ClDocument } from "@clplay/protocol";
import type { LaunchFlags } from "./flags.ts";
import { withLaunchOverrides } from "./launch-overrides.ts";

/** A data file that cannot be had is unreadable input, not a failed run. */
function checkDataFiles({ files, buffers = {} }: ClDocument): void {
  for (const name of dataFilesOf(buffers)) {
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    if (file === undefined) throw badInput(`${name}: ${describeMissingFile(name)}.`);
    if (typeof file !== "string" && file.path !== undefined && !statOf(file.path)?.isFile())
      throw badInput(`${name}: there is no file at ${file.path}.`);
  }
}

/** The project with the launch flags applied. One that does not build is left as it is, for its run to report. */
export async function launchable(
  { builds }: Engine,
  project: Project,
  target: Target,
  flags: LaunchFlags,
  source = project,
): Promise<Project> {
  checkDataFiles(project.document);
  const { kernel, global, local, arg } = flags;
  // With nothing to apply, a sweep need not wait for this build to start its other workers.
  if (project.document.launches?.length && (kernel ?? global ?? local ?? arg) === undefined) return project;
  const options = { timeoutSeconds: flags.timeout };
  const { result } = await builds.build(project, target, options);
  const lacksSignatures = source !== project && result.kernels.some(({ parameters }) => !parameters);
  const ofSource = lacksSignatures ? (await builds.build(source, target, options)).result : undefined;
  const { kernels } = ofSource?.ok ? ofSource : result;
  return result.ok ? { ...project, document: withLaunchOverrides(project.document, kernels, flags) } : project;
}
