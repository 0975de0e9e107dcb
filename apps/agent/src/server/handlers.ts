import { Lane } from "@clplay/engine/build/lanes";
import type { Target } from "@clplay/engine/drivers/catalog";
import { reportOf } from "@clplay/engine/drivers/report";
import type { Engine } from "@clplay/engine/engine";
import type { Project } from "@clplay/engine/project/includes";
import { pack } from "@clplay/engine/project/pack";
import { untilAborted } from "@clplay/engine/promises";
import { optionalTools } from "@clplay/engine/tools";
import { ClplayError, PROTOCOL_VERSION, type ProgramParams, textFilesOf } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import type { Openings } from "../disk-sync/openings.ts";
import { version } from "../installation.ts";
import type { Handlers } from "./connection.ts";
import type { PairingCodes } from "./guards/pairing.ts";
import { languageHandlers } from "./language-handlers.ts";

export interface Agent extends Engine {
  openings: Openings;
  pairing: PairingCodes;
}

/** Turns one client's requests into calls of the engine. */
export function handlersFor(agent: Agent, isPage: boolean, closed: Promise<unknown>): Handlers {
  const { catalog, builds, runs, openings, pairing } = agent;
  const lanes = new LRUCache<string, Lane>({ max: 256 });

  function laneFor(name: string, { device }: Target): Lane {
    const key = `${device.id} ${name}`;
    const lane =
      lanes.get(key) ??
      new Lane(() =>
        catalog.target(device.id).then(
          ({ pool }) => pool.spareIsReady(device),
          () => {},
        ),
      );
    lanes.set(key, lane);
    return lane;
  }

  /** A page can outlive the agent that opened its files. Its document then builds by itself. */
  const projectOf = ({ document, workspace }: Pick<ProgramParams, "document" | "workspace">): Project =>
    openings.findWorkspace(workspace)?.projectFor(document) ?? { document };

  return {
    ...languageHandlers(catalog, projectOf, closed),

    hello: () => ({ protocol: PROTOCOL_VERSION, version }),

    devices({ rescan }, { on }) {
      if (rescan) catalog.rescan();
      return catalog.list(on.found);
    },

    info: async ({ device }, { signal }) => reportOf(await catalog.target(device), signal),

    tools: () => ({ tools: optionalTools() }),

    async build(params, call) {
      const target = await catalog.target(params.device);
      const lane = laneFor(params.lane ?? params.document.main, target);
      const { result, program } = await builds.build(projectOf(params), target, {
        ...call,
        lane,
        timeoutSeconds: params.timeoutSeconds,
      });
      if (program) openings.findWorkspace(params.workspace)?.dependOn(program.dependencies);
      target.pool.keepSpare(target.device);
      return { ...result, buildId: program?.job.key ?? "" };
    },

    binary: ({ buildId }, { signal }) => builds.binary(buildId, signal),

    async translate({ document }) {
      const { translate } = await import("@clplay/engine/build/prepare-csharp");
      return { code: (await translate(textFilesOf(document), document.main)).kernels[0]?.code };
    },

    plan: async (params, { signal }) =>
      runs.plan(projectOf(params), await catalog.target(params.device), { ...params, signal }),

    async export(params, { signal }) {
      const { exportProgram } = await import("@clplay/engine/export/export");
      return exportProgram(agent, projectOf(params), await catalog.target(params.device), { ...params, signal });
    },

    async run(params, call) {
      const target = await (params.check ? runs.simulator() : catalog.target(params.device));
      return runs.run(projectOf(params), target, { ...params, ...call });
    },

    read: (params) => ({ bytes: runs.store.read(params) }),

    envelope: async (params) => ({ bytes: await runs.store.envelope(params) }),

    compare: (params) => runs.store.compare(params),

    async tune(params, call) {
      const { tune } = await import("@clplay/engine/tune/tune");
      const target = await catalog.target(params.device);
      // A sweep takes the editor's warm workers.
      return tune(agent, projectOf(params), target, { ...params, ...call }).finally(() =>
        target.pool.keepSpare(target.device),
      );
    },

    open(request) {
      if (isPage) throw new ClplayError("invalidRequest", "Only the command line can open files.");
      return { id: openings.add(request), code: pairing.issue() };
    },

    opening: ({ id }) => ({ opening: openings.get(id) }),

    openings(_, { on, signal }) {
      openings.on("opened", on.opened);
      return untilAborted(signal).finally(() => openings.off("opened", on.opened));
    },

    watch: ({ workspace, files }, { on, signal }) => openings.workspace(workspace).watch(files, on, signal),

    async save({ workspace, name, text, expected }) {
      await openings.workspace(workspace).save(name, text, expected);
      return {};
    },

    pack: ({ workspace, document }) => pack(openings.workspace(workspace).projectFor(document)),
  };
}
