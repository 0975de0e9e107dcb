import { checkAgent } from "@clplay/protocol";
import * as z from "zod";
import { setFragment } from "@/ui/address.ts";
import { readSetting, writeSetting } from "@/ui/settings.ts";

const KEY = "clplay.agent";

/** `port` is the one that the agent really listens on, which differs from the page's where the port is forwarded. */
const credentialsSchema = z.object({ token: z.string(), port: z.int().optional() });
type Credentials = z.infer<typeof credentialsSchema>;

/** Kept here too, for a browser whose storage is full or turned off. */
let latest: Credentials | undefined;

export const credentials = () => readSetting(KEY, credentialsSchema) ?? latest;

export function keepCredentials(given: Credentials): void {
  latest = given;
  writeSetting(KEY, given);
}

/** Takes the token, or a code to trade for it, from the address's fragment. Returns whether there was one. */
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
