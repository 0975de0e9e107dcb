import { BuildService } from "./build/service.ts";
import type { DeviceCatalog } from "./drivers/catalog.ts";
import { RunStore } from "./results/store.ts";
import type { Scheduler } from "./scheduling/scheduler.ts";

/** What lasts from one call to the next. Runs, sweeps and exports are functions of it. */
export interface Engine {
  catalog: DeviceCatalog;
  scheduler: Scheduler;
  builds: BuildService;
  store: RunStore;
}

export const createEngine = (catalog: DeviceCatalog): Engine => ({
  catalog,
  scheduler: catalog.scheduler,
  builds: new BuildService(catalog),
  store: new RunStore(),
});
