import * as z from "zod";
import { toBase64Url } from "./base64.ts";

const answerSchema = z.object({ port: z.int(), proof: z.string() });

/**
 * Shows that an agent holds the token, without giving it away. The port that the agent really listens on is signed
 * too, so that a stranger on another port cannot pass on the real agent's answer as its own.
 */
export async function proofOf(token: string, nonce: string, port: number): Promise<string> {
  const utf8 = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return toBase64Url(new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8.encode(`clplay ${port} ${nonce}`))));
}

export type AgentCheck = { kind: "ours"; port: number } | { kind: "otherToken" | "stranger" | "absent" };

/** Finds out who answers at an origin. Nothing secret is sent. */
export async function checkAgent(origin: string, token: string): Promise<AgentCheck> {
  const nonce = crypto.randomUUID();
  const options = { signal: AbortSignal.timeout(3000), redirect: "error" } as const;
  const response = await fetch(`${origin}/proof?nonce=${nonce}`, options).catch(() => undefined);
  if (!response) return { kind: "absent" };
  const { data } = answerSchema.safeParse(await response.json().catch(() => undefined));
  if (!data) return { kind: "stranger" };
  return data.proof === (await proofOf(token, nonce, data.port))
    ? { kind: "ours", port: data.port }
    : { kind: "otherToken" };
}
