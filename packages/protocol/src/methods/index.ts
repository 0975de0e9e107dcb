import * as z from "zod";
import { buildMethods } from "./build.ts";
import { deviceMethods } from "./devices.ts";
import { languageMethods } from "./language.ts";
import { machineCodeMethods } from "./machine-code.ts";
import { method, nothing } from "./method.ts";
import { profileMethods } from "./profile.ts";
import { runMethods } from "./run.ts";
import { traceMethods } from "./trace.ts";
import { tuneMethods } from "./tune.ts";
import { variantMethods } from "./variants.ts";
import { workspaceMethods } from "./workspace.ts";

export const PROTOCOL_VERSION = 1;

/** The one table from which both ends take their types and their validation. */
export const methods = {
  hello: method(nothing, z.object({ protocol: z.int(), version: z.string() })),
  ...deviceMethods,
  ...buildMethods,
  ...machineCodeMethods,
  ...languageMethods,
  ...runMethods,
  ...profileMethods,
  ...traceMethods,
  ...tuneMethods,
  ...variantMethods,
  ...workspaceMethods,
};

type Methods = typeof methods;
export type MethodName = keyof Methods;
export type ParamsOf<Name extends MethodName> = z.infer<Methods[Name]["params"]>;
export type ResultOf<Name extends MethodName> = z.infer<Methods[Name]["result"]>;
export type EventsOf<Name extends MethodName> = {
  [Event in keyof Methods[Name]["events"]]: z.infer<Methods[Name]["events"][Event]>;
};

/** One callback for each event. */
export type Listeners<Events> = { [Event in keyof Events]?: (event: Events[Event]) => void };

/** What a caller gives beside the parameters, on the socket and within the agent alike. */
export interface CallOptions<Events = Record<never, never>> {
  signal?: AbortSignal;
  on?: Listeners<Events>;
}
