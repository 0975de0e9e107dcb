import { randomUUID } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { namesIn, statOf } from "@clplay/jobs/disk";

const PREFIX = ".clplay-saving-";
/** A claim lasts for one write. An older one is that of an agent which was killed. */
const ABANDONED_MS = 20_000;

/**
 * Runs `work` while no other agent does so in this folder. Each puts down a claim and then looks for the others', so of
 * two at once at least one steps back. Unlike a lock file, a claim can be cleared away with no race of its own.
 */
export async function inTurn(folder: string, work: () => void): Promise<void> {
  const own = join(folder, PREFIX + randomUUID());
  for (;;) {
    try {
      writeFileSync(own, "", { flag: "wx" });
      // The folder's own clock, since it may be another machine's.
      const now = statSync(own).mtimeMs;
      const others = namesIn(folder)
        .filter((name) => name.startsWith(PREFIX))
        .map((name) => join(folder, name))
        .filter((path) => path !== own);
      if (others.length === 0) return work();
      for (const path of others)
        if (Math.abs(now - (statOf(path)?.mtimeMs ?? now)) > ABANDONED_MS) rmSync(path, { force: true });
    } finally {
      rmSync(own, { force: true });
    }
    await setTimeout(5 + Math.random() * 45);
  }
}
