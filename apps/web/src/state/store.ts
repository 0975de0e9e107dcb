import { createAllDevices } from "./all-devices.ts";
import { createArrival } from "./arrival.ts";
import { createBuilds } from "./builds.ts";
import { createComparing } from "./comparing.ts";
import { createConnection } from "./connection.ts";
import { createCSharp } from "./csharp.ts";
import { createDevices } from "./devices.ts";
import { createDiskSync } from "./disk/sync.ts";
import { createAutosave } from "./drafts/autosave.ts";
import { createDrafts } from "./drafts/current.ts";
import { createDraftStorage } from "./drafts/storage.ts";
import { createFileEditor } from "./files/edit.ts";
import { createOpener } from "./files/open.ts";
import { createSaving } from "./files/save.ts";
import type { Host } from "./host.ts";
import { createJobs } from "./jobs.ts";
import { keepRuns } from "./kept-runs.ts";
import { startLiveBuilds } from "./live-builds.ts";
import { createLitLine, createMachineCode } from "./machine-code.ts";
import { createMarks } from "./marks.ts";
import { createMessages } from "./messages.ts";
import { createOptionsEditor } from "./options.ts";
import { createOverlay } from "./overlay.ts";
import { createPortable } from "./portable.ts";
import { createPreferences } from "./preferences.ts";
import { createProfiles } from "./profile/profiles.ts";
import { createProgram } from "./program.ts";
import { createQueries } from "./queries.ts";
import { createRuns } from "./runs.ts";
import { createSettings } from "./setup/settings.ts";
import { createSharing } from "./sharing.ts";
import { createTracing } from "./trace/tracing.ts";
import { createTuning } from "./tuning.ts";

export type Store = ReturnType<typeof createPageStore>;

/** The page's whole state, with what can be done to it. Each part is made from those above it. */
export function createPageStore(host: Host) {
  const connection = createConnection(host);
  const jobs = createJobs();
  const messages = createMessages();
  const preferences = createPreferences(host);
  const drafts = createDrafts();
  const storage = createDraftStorage(host);
  const base = { host, connection, jobs, messages, preferences, drafts, storage };

  const autosave = createAutosave(base);
  const disk = createDiskSync(base);
  const devices = createDevices(base);
  const program = createProgram({ ...base, devices, disk });
  const builds = createBuilds({ ...base, program });
  const runs = createRuns({ ...base, devices, program, builds });
  const overlay = createOverlay({ program });
  const machineCode = createMachineCode({ ...base, devices, program, builds, runs });
  const core = { ...base, autosave, disk, devices, program, builds, runs, machineCode, overlay };

  const marks = createMarks(core);
  const cSharp = createCSharp(core);
  const arrival = createArrival(core);
  const portable = createPortable(core);
  startLiveBuilds(core);

  const { call: _, ...status } = connection;
  const { host: _host, ...shared } = core;
  return {
    ...shared,
    // Views get no way to the socket but through the parts below.
    connection: status,
    arrival,
    settings: createSettings(core),
    litLine: createLitLine(),
    marks,
    keptRuns: keepRuns(core),
    tracing: createTracing({ ...core, marks }),
    allDevices: createAllDevices(core),
    tuning: createTuning(core),
    comparing: createComparing(core),
    profiles: createProfiles(core),
    queries: createQueries(core),
    cSharp,
    optionsEditor: createOptionsEditor(core),
    files: createFileEditor({ ...core, marks, cSharp }),
    opener: createOpener({ ...core, arrival }),
    saving: createSaving({ ...core, portable }),
    sharing: createSharing({ ...core, builds, portable }),
  };
}
