import { BuildService } from "./build/service.ts";
import type { DeviceCatalog } from "./drivers/catalog.ts";
import { RunService } from "./run/service.ts";

/** What the socket and the command line both call. */
export interface Engine {
  catalog: DeviceCatalog;
  builds: BuildService;
  runs: RunService;
}

export function createEngine(catalog: DeviceCatalog): Engine {
  const builds = new BuildService(catalog);
  return { catalog, builds, runs: new RunService(catalog, builds) };
}
