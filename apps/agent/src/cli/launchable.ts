import type { Target } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import type { Services } from "../services.ts";
import type { LaunchFlags } from "./flags.ts";
import { withLaunchOverrides } from "./launch-overrides.ts";

/** The project with the launch flags applied. One that does not build is left as it is, for its run to report. */
export async function launchable(
  { builds }: Services,
  project: Project,
  target: Target,
  flags: LaunchFlags,
  source = project,
): Promise<Project> {
  const options = { timeoutSeconds: flags.timeout };
  const { result } = await builds.build(project, target, options);
  const lacksSignatures = source !== project && result.kernels.some(({ parameters }) => !parameters);
  const ofSource = lacksSignatures ? (await builds.build(source, target, options)).result : undefined;
  const { kernels } = ofSource?.ok ? ofSource : result;
  return result.ok ? { ...project, document: withLaunchOverrides(project.document, kernels, flags) } : project;
}
