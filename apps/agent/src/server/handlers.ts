import { withBuildId } from "@clplay/engine/build/built";
import { targetFor } from "@clplay/engine/drivers/catalog";
import { reportOf } from "@clplay/engine/drivers/report";
import type { Engine } from "@clplay/engine/engine";
import type { Project } from "@clplay/engine/project/includes";
import { pack, withAllData } from "@clplay/engine/project/pack";
import { untilAborted } from "@clplay/engine/promises";
import { optionalTools } from "@clplay/engine/tools";
import type { CallOptions, Device, ParamsOf } from "@clplay/protocol";
import { ClplayError, compileOnlyName, PROTOCOL_VERSION, type ProgramParams } from "@clplay/protocol";
import type { Openings } from "../disk-sync/openings.ts";
import { version } from "../installation.ts";
import type { Handlers } from "./connection.ts";
import type { PairingCodes } from "./guards/pairing.ts";
import { languageHandlers } from "./language-handlers.ts";

export interface Agent extends Engine {
  openings: Openings;
  pairing: PairingCodes;
}

const machineCode = () => import("@clplay/engine/machine-code/index");

/** Turns one client's requests into calls of the engine. All but building loads on need, to keep the start short. */
export function handlersFor(agent: Agent, isPage: boolean, closed: Promise<unknown>): Handlers {
  const { catalog, builds, store, openings, pairing } = agent;
  const lanes = builds.createLanes();

  /** A page can outlive the agent that opened its files. Its document then builds by itself. */
  function projectOf({ document, workspace, trusted }: ProgramParams): Project {
    const onDisk = openings.findWorkspace(workspace)?.projectFor(document);
    // Any site can send a page to a link, so a page must vouch for its document. A script chooses what it sends.
    return { ...(onDisk ?? { document }), isTrusted: trusted ?? (onDisk !== undefined || !isPage) };
  }

  const orderOf = async (params: ProgramParams) => ({
    project: projectOf(params),
    target: await catalog.target(params.device),
  });

  async function record(params: ParamsOf<"trace">, { signal }: CallOptions) {
    const tracing = await import("@clplay/engine/trace/trace");
    const options = { ...params, signal };
    return tracing.record(agent, await tracing.buildToTrace(agent, await orderOf(params), options), options);
  }

  return {
    ...languageHandlers(catalog, projectOf, closed),

    hello: () => ({ protocol: PROTOCOL_VERSION, version }),

    devices({ rescan }, { on }) {
      if (rescan) catalog.rescan();
      return catalog.list(on.found);
    },

    info: async ({ device }, { signal }) => reportOf(await catalog.target(device), signal),

    tools: async () => ({ tools: optionalTools(), codeTools: (await machineCode()).describeCodeTools() }),
    targets: async () => ({ targets: (await machineCode()).listTargets() }),

    async asm({ against, ...params }, { signal }) {
      const subjectOf = (given: NonNullable<typeof against>) => ({ ...given, project: projectOf(given) });
      const lane = lanes.laneFor(params.device, "machine code");
      const options = { ...params, against: against && subjectOf(against), lane, signal };
      return (await machineCode()).machineCodeOf(agent, subjectOf(params), options);
    },

    async build(params, call) {
      const { device, timeoutSeconds } = params;
      const options = { ...call, lane: lanes.laneFor(device, params.lane ?? params.document.main), timeoutSeconds };
      const build =
        compileOnlyName(device) === undefined
          ? await builds.build(projectOf(params), await catalog.target(device), options)
          : await (await machineCode()).buildForTarget(agent, { project: projectOf(params), device }, options);
      if (build.program) openings.findWorkspace(params.workspace)?.dependOn(build.program.dependencies);
      return { ...withBuildId(build), unused: build.program?.unused };
    },
    async binary(params, { signal }) {
      if (compileOnlyName(params.buildId) !== undefined)
        return (await machineCode()).binaryForTarget(agent, params.buildId, signal);
      const { binaryOf } = await import("@clplay/engine/run/binary");
      return binaryOf(agent, params, signal);
    },
    translate: async ({ document }) => (await import("@clplay/engine/build/prepare-csharp")).codeAndKernelsOf(document),

    async plan(params, { signal }) {
      const { plan } = await import("@clplay/engine/run/plan");
      return plan(agent, await orderOf(params), { ...params, signal });
    },
    async export(params, { signal }) {
      const { exportAtOnce } = await import("@clplay/engine/export/archive");
      return exportAtOnce(agent, await orderOf(params), { ...params, signal });
    },
    async run(params, call) {
      const { run } = await import("@clplay/engine/run/run");
      return run(agent, await orderOf(params), { ...params, ...call });
    },
    async runOnDevices(params, { signal, on }) {
      const { runOnDevices } = await import("@clplay/engine/run/on-devices");
      const orders = await Promise.all([...new Set(params.devices)].map((device) => orderOf({ ...params, device })));
      const listenersFor = ({ id }: Device) => ({ log: ({ text }: { text: string }) => on.log({ device: id, text }) });
      const results = [];
      for await (const result of runOnDevices(agent, orders, { ...params, signal, listenersFor })) {
        results.push(result);
        on.result({ result });
      }
      return { results };
    },
    async profile(params, call) {
      const { profile } = await import("@clplay/engine/profile/profile");
      return profile(agent, await orderOf(params), { ...params, ...call });
    },
    async count(params, { signal }) {
      const { count } = await import("@clplay/engine/profile/counts");
      return count(agent, await orderOf(params), { ...params, signal });
    },
    record,
    trace: async (params, call) => (await import("@clplay/engine/trace/trace")).withSteps(await record(params, call)),
    read: (params) => ({ bytes: store.read(params) }),
    envelope: async (params) => ({ bytes: await store.envelope(params) }),
    compare: (params) => store.compare(params),
    async tune(params, call) {
      const { tune } = await import("@clplay/engine/tune/tune");
      const order = await orderOf(params);
      // A sweep may take the editor's warm workers.
      const { pool, device } = targetFor(order.project, order.target);
      return tune(agent, order, { ...params, ...call }).finally(() => pool.keepSpare(device));
    },
    async compareVariants(params, call) {
      const { compareVariants } = await import("@clplay/engine/compare/compare");
      const { project, target } = await orderOf(params);
      const orders = params.variants.map(({ document = params.document, ...variant }) => ({
        ...variant,
        project: projectOf({ ...params, document }),
      }));
      const { pool, device } = targetFor(project, target);
      return compareVariants(agent, orders, target, { ...params, ...call }).finally(() => pool.keepSpare(device));
    },

    open(request) {
      if (isPage) throw new ClplayError("invalidRequest", "Only the command line can open files.");
      return { id: openings.add(request), code: pairing.issue() };
    },

    opening: ({ id }) => ({ opening: openings.get(id) }),

    captures: ({ workspace }) => ({ captures: openings.capturesBeside(workspace) }),

    openings(_, { on, signal }) {
      openings.on("opened", on.opened);
      return untilAborted(signal).finally(() => openings.off("opened", on.opened));
    },

    watch: (request, { on, signal }) => openings.workspace(request.workspace).watch(request, on, signal),

    async save(request) {
      await openings.workspace(request.workspace).save(request);
      return {};
    },

    pack(request) {
      const project = openings.workspace(request.workspace).projectFor(request.document);
      return pack({ ...project, document: withAllData(project) });
    },
  };
}
