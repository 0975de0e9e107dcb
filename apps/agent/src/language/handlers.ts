import type { languageMethods, ProgramParams } from "@clplay/protocol";
import type { DeviceCatalog } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import type { Handlers } from "../server/connection.ts";
import type { LanguageService } from "./service.ts";

/** The service loads with a client's first request, which keeps it out of the agent's start-up. */
export function languageHandlers(
  catalog: DeviceCatalog,
  projectOf: (params: ProgramParams) => Project,
  closed: Promise<unknown>,
): Pick<Handlers, keyof typeof languageMethods> {
  let loading: Promise<LanguageService> | undefined;
  const service = () => {
    loading ??= import("./service.ts").then(({ LanguageService }) => new LanguageService(catalog, projectOf, closed));
    return loading;
  };
  return {
    analyze: async (params, { signal }) => (await service()).analyze(params, signal),
    complete: async (params, { signal }) => (await service()).complete(params, signal),
    signature: async (params, { signal }) => (await service()).signature(params, signal),
    hover: async (params, { signal }) => (await service()).hover(params, signal),
    definition: async (params, { signal }) => (await service()).definition(params, signal),
    outline: async (params, { signal }) => (await service()).outline(params, signal),
    format: async (params, { signal }) => (await service()).format(params, signal),
    preprocess: async (params, { signal }) => (await service()).preprocess(params, signal),
  };
}
