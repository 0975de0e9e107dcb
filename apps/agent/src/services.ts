import { BuildService } from "./build/service.ts";
import type { DeviceCatalog } from "./drivers/catalog.ts";

/** What the socket and the command line both call. */
export interface Services {
  catalog: DeviceCatalog;
  builds: BuildService;
}

export function createServices(catalog: DeviceCatalog): Services {
  const builds = new BuildService(catalog);
  return { catalog, builds };
}
