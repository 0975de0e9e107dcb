import { Client, checkAgent, PROTOCOL_VERSION, socketUrl } from "@clplay/protocol";
import * as z from "zod";
import type { Refusal } from "@/state/host.ts";
import { readSetting, writeSetting } from "@/ui/settings.ts";
import { setFragment } from "./address.ts";

const KEY = "clplay.agent";

/** `port` is the one that the agent really listens on, which differs from the page's where the port is forwarded. */
const credentialsSchema = z.object({ token: z.string(), port: z.int().optional() });
type Credentials = z.infer<typeof credentialsSchema>;

/** Kept here too, for a browser whose storage is full or turned off. */
let latest: Credentials | undefined;

const credentials = () => readSetting(KEY, credentialsSchema) ?? latest;

function keepCredentials(given: Credentials): void {
  latest = given;
  writeSetting(KEY, given);
}

export async function takeCredentials(fragment: URLSearchParams): Promise<boolean> {
  const [token, code] = [fragment.get("token"), fragment.get("code")];
  if (token === null && code === null) return false;
  for (const name of ["token", "code", "open"]) fragment.delete(name);
  setFragment(fragment.size > 0 ? `#${fragment}` : "");
  const traded =
    code === null
      ? undefined
      : await fetch(`/pair?${new URLSearchParams({ code })}`, { method: "POST" })
          .then((response) => response.json())
          .catch(() => undefined);
  const given = token ?? credentialsSchema.safeParse(traded).data?.token;
  // Any site can send the browser here with a false token, which must not replace the true one.
  const isRefused =
    given !== undefined && credentials() !== undefined && (await checkAgent(location.origin, given)).kind !== "ours";
  if (given && !isRefused) keepCredentials({ token: given });
  return true;
}

/** Someone else may hold the port by now, so the agent proves itself before each time that it is sent the token. */
export async function connect(): Promise<Client | Refusal> {
  const known = credentials();
  if (!known) return "noToken";
  const holder = await checkAgent(location.origin, known.token);
  if (holder.kind !== "ours") return holder.kind === "otherToken" ? "wrongToken" : "gone";
  if ((known.port ?? holder.port) !== holder.port) return "wrongToken";
  keepCredentials({ ...known, port: holder.port });
  const connected = await Client.connect(new WebSocket(socketUrl(location.origin, known.token)));
  if ((await connected.call("hello", {})).protocol === PROTOCOL_VERSION) return connected;
  connected.close();
  return "outdated";
}
