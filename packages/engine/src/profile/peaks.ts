import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Device, limits, type Peaks, peaksSchema } from "@clplay/protocol";
import { sha256 } from "../build/prepared-program.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";

/** Raise it when the peaks are measured in another way. */
const METHOD = 1;
const COMPILER_PATIENCE_MS = 3000;

function cacheFolder(): string {
  const { CLPLAY_HOME, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (CLPLAY_HOME) return resolve(CLPLAY_HOME, "cache");
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return resolve(XDG_CACHE_HOME || LOCALAPPDATA || usual, "clplay");
}

function pathFor({ name, platform, platformVersion, driverVersion, computeUnits }: Device): string {
  const key = sha256(JSON.stringify([METHOD, name, platform, platformVersion, driverVersion, computeUnits]));
  return join(cacheFolder(), `peaks-${key.slice(0, 16)}.json`);
}

/** For a cache folder that cannot be written. */
const unsaved = new Map<string, Peaks>();

function stored(path: string): Peaks | undefined {
  try {
    return unsaved.get(path) ?? peaksSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

function store(path: string, peaks: Peaks, { name, driverVersion }: Device): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, `${JSON.stringify({ device: name, driverVersion, ...peaks }, null, 2)}\n`);
    renameSync(`${path}.${process.pid}`, path);
    unsaved.delete(path);
  } catch {
    unsaved.set(path, peaks);
  }
}

interface PeakOptions {
  remeasure?: boolean;
  signal?: AbortSignal;
  onMeasuring?(): void;
}

/** Measured once for a device and a driver. */
export async function peaksOf(
  { scheduler }: Engine,
  { device, pool }: Target,
  { remeasure, signal, onMeasuring }: PeakOptions,
): Promise<Peaks> {
  const path = pathFor(device);
  const known = () => (remeasure ? undefined : stored(path));
  const turns = scheduler.turnsOn(device);
  async function measure(): Promise<Peaks> {
    onMeasuring?.();
    const options = {
      doing: `measuring ${device.name}`,
      role: "run",
      timeoutSeconds: limits.runSeconds,
      signal,
    } as const;
    const patience = { waitMs: COMPILER_PATIENCE_MS, attempts: 2, signal };
    const { result, isDisturbed } = await turns.undisturbed(() => pool.run("peaks", device, options), patience);
    if (!isDisturbed) store(path, result, device);
    return result;
  }
  // The turn before may have been another profile's measuring.
  return known() ?? turns.timed(async () => known() ?? measure(), signal);
}
