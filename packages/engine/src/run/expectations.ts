import { type Judgement, type StrayWrite, together } from "@clplay/experiment/verdict";
import type { StoredExpectation } from "@clplay/jobs/run";
import { ClplayError, type Expect, hasOwnProgram, isErrorOf, referenceWithin } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { type DispatchOptions, dispatchReferences } from "./dispatch.ts";
import { expectedByDevices } from "./expected-devices.ts";
import { expectedByPrograms } from "./expected-programs.ts";
import type { Launchable } from "./launchable.ts";

export interface Expectations extends Judgement {
  against?: Record<string, StoredExpectation>;
  strayWrites?: StrayWrite[];
  /** What kept some of them from being made. */
  error?: ClplayError;
}

type Options = Pick<DispatchOptions, "signal" | "timeoutSeconds" | "onStderr"> & {
  folder: string;
  check?: boolean;
  watch?: boolean;
};

async function expectedByReferences({ scheduler }: Engine, own: Launchable, options: Options): Promise<Expectations> {
  const { device } = own.target;
  const start = () => dispatchReferences(own, options.folder, options);
  const made = await (device.type === "simulator" ? start() : scheduler.turnsOn(device).timed(start, options.signal));
  return { against: made.expectations, strayWrites: made.strayWrites };
}

/**
 * Makes what reference kernels and other devices expect of a run. Each has a job of its own, so that whatever becomes
 * of it, the user's kernel still runs and its own faults show.
 */
export async function expectationsOf(engine: Engine, own: Launchable, options: Options): Promise<Expectations> {
  async function attempt(
    asks: (expect?: Expect) => unknown,
    lead: string,
    make: () => Promise<Expectations>,
  ): Promise<Expectations> {
    const asking = Object.entries(own.project.document.buffers ?? {}).filter(([, { expect }]) => asks(expect));
    try {
      return asking.length > 0 ? await make() : {};
    } catch (error) {
      if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
      const reason = `${lead}${error.message}`;
      return {
        error,
        checks: asking.map(([buffer]) => ({ name: "expect", buffer, outcome: "failed", reason })),
        diagnostics: [{ severity: "error", message: reason }],
      };
    }
  }
  const devices = await attempt(
    (expect) => expect?.device,
    "",
    async () => ({ against: await expectedByDevices(engine, own, options) }),
  );
  const programs = await attempt(hasOwnProgram, "", () => expectedByPrograms(engine, own, options));
  const kernels = await attempt(referenceWithin, "The reference kernel failed: ", () =>
    expectedByReferences(engine, own, options),
  );
  return {
    ...together(devices, programs, kernels),
    against: { ...devices.against, ...programs.against, ...kernels.against },
    strayWrites: kernels.strayWrites,
    error: kernels.error ?? programs.error ?? devices.error,
  };
}
