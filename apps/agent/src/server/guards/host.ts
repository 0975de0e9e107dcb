import type { IncomingHttpHeaders } from "node:http";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;

/** Stops DNS rebinding. Any port will do, because a forwarded port can have another number. */
export function hostRefusal({ host = "" }: IncomingHttpHeaders): string | undefined {
  return LOOPBACK.test(host)
    ? undefined
    : "clplay answers only at localhost. To reach it from another machine, forward the port with `ssh -L`.";
}
