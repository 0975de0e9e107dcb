import * as z from "zod";
import { embeddedDocumentSchema } from "../document/schema.ts";
import { limits } from "../limits.ts";

export interface Method {
  params: z.ZodType;
  /** Notifications that the agent sends while the request is open. Each also carries the request's id. */
  events: Record<string, z.ZodType<object>>;
  result: z.ZodType;
}

export const method = <
  Params extends z.ZodType,
  Result extends z.ZodType,
  Events extends Method["events"] = Record<never, never>,
>(
  params: Params,
  result: Result,
  events = {} as Events,
) => ({ params, result, events });

export const nothing = z.object({});

/** A field named `bytes` at the top of a result or an event makes the message a binary frame. */
export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array, "expected bytes");

export const textEvent = z.object({ text: z.string() });

/** What every request about a program starts from. */
export const programParams = z.object({
  device: z.string(),
  document: embeddedDocumentSchema,
  /** Lets includes reach the folder that this workspace was opened from. */
  workspace: z.string().optional(),
  /**
   * False for someone else's document: its compilers are then kept from the user's files. Left out, it is true for a
   * workspace and for a client that is no browser.
   */
  trusted: z.boolean().optional(),
  timeoutSeconds: z.number().positive().max(limits.longestTimeoutSeconds).optional(),
});
export type ProgramParams = z.infer<typeof programParams>;
