import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import type { LanguageService } from "@clplay/engine/language/service";
import type { Project } from "@clplay/engine/project/includes";
import type { languageMethods, ProgramParams } from "@clplay/protocol";
import type { Handlers } from "./connection.ts";

/** The service loads with a client's first request, which keeps it out of the agent's start-up. */
export function languageHandlers(
  catalog: DeviceCatalog,
  projectOf: (params: ProgramParams) => Project,
  closed: Promise<unknown>,
): Pick<Handlers, keyof typeof languageMethods> {
  let loading: Promise<LanguageService> | undefined;
  const service = () => {
    loading ??= import("@clplay/engine/language/service").then(
      ({ LanguageService }) => new LanguageService(catalog, closed),
    );
    return loading;
  };
  const withProject = <Params extends ProgramParams>(params: Params) => ({ ...params, project: projectOf(params) });
  return {
    analyze: async (params, { signal }) => (await service()).analyze(withProject(params), signal),
    complete: async (params, { signal }) => (await service()).complete(withProject(params), signal),
    signature: async (params, { signal }) => (await service()).signature(withProject(params), signal),
    hover: async (params, { signal }) => (await service()).hover(withProject(params), signal),
    definition: async (params, { signal }) => (await service()).definition(withProject(params), signal),
    outline: async (params, { signal }) => (await service()).outline(withProject(params), signal),
    format: async (params, { signal }) => (await service()).format(withProject(params), signal),
    preprocess: async (params, { signal }) => (await service()).preprocess(withProject(params), signal),
  };
}
