import type { IncomingHttpHeaders } from "node:http";

/** Browsers always send an origin with a socket or a POST. Other programs send none, and have only the token. */
export function originRefusal({ origin, host }: IncomingHttpHeaders): string | undefined {
  return origin === undefined || origin === `http://${host}`
    ? undefined
    : "Only clplay's own page may connect from a browser.";
}
