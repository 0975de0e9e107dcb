import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export const isPortTaken = (error: unknown) => codeOf(error) === "EADDRINUSE";

/** `localhost` can mean either address, so a port counts as ours only when we hold it on both. Returns the port. */
export async function listenOnLoopback(createServer: () => Server, wanted: number): Promise<number> {
  const first = createServer().listen(wanted, "127.0.0.1");
  await once(first, "listening");
  const { port } = first.address() as AddressInfo;
  try {
    await once(createServer().listen(port, "::1"), "listening");
  } catch (error) {
    if (codeOf(error) === "EADDRNOTAVAIL" || codeOf(error) === "EAFNOSUPPORT") return port;
    first.close();
    if (wanted === 0 && isPortTaken(error)) return listenOnLoopback(createServer, 0);
    throw error;
  }
  return port;
}
