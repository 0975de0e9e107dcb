import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileError, statOf } from "@clplay/jobs/disk";
import { stateFolder } from "../../installation.ts";

const newSecret = () => randomBytes(24).toString("base64url");

/** The user's token, made on first use. One that others could read has to count as known, and is replaced. */
export function userToken(): string {
  if (process.env.CLPLAY_TOKEN) return process.env.CLPLAY_TOKEN;
  const file = join(stateFolder(), "token");
  try {
    const stats = statOf(file);
    const isExposed = process.platform !== "win32" && ((stats?.mode ?? 0) & 0o077) !== 0;
    const known = stats && !isExposed && readFileSync(file, "utf8").trim();
    if (known) return known;
    if (stats) rmSync(file, { force: true });
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    // Two agents may start at once: the first link wins, and neither ever reads half a token.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${newSecret()}\n`, { mode: 0o600 });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!statOf(file)) throw error;
    } finally {
      rmSync(draft);
    }
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    throw fileError(error, "keep the token in", file);
  }
}

const digest = (text: string) => createHash("sha256").update(text).digest();

export function tokenRefusal(given: string | null, token: string): string | undefined {
  if (given !== null && timingSafeEqual(digest(given), digest(token))) return undefined;
  return "The token is missing or wrong. Use the address that `clplay` prints.";
}
