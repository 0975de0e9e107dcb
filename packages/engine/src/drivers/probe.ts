import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { dirname, normalize } from "node:path";
import type { DeviceFacts } from "@clplay/cl-core/driver";
import { fullFolderError } from "@clplay/jobs/scratch";
import type { Device, DeviceList, DriverProblem } from "@clplay/protocol";
import { messageOf, reasonOf } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import type { Driver } from "../pool/driver.ts";
import type { WorkerPool } from "../pool/pool.ts";
import { isCrash, WorkerLost } from "../pool/process.ts";
import { problems } from "./problems.ts";

export interface Probe extends DeviceList {
  pool: WorkerPool;
}

/**
 * Ids hold no index and no version, so they outlast a restart, an added driver and an update. The library's folder
 * tells two installations apart, and gives one library that is registered twice the same ids.
 */
function identify(facts: DeviceFacts[], driver: Driver, libraryPath: string): Device[] {
  const seen = new Map<string, number>();
  return facts.map((device) => {
    const identity = [dirname(libraryPath), device.platform, device.name].join("\n");
    const twins = seen.get(identity) ?? 0;
    seen.set(identity, twins + 1);
    const prefix = (device.suffix || device.platform).toLowerCase().replace(/\W+/g, "").slice(0, 12);
    const hash = createHash("sha256").update(`${identity}\n${twins}`).digest("hex").slice(0, 6);
    return { id: `${prefix}-${hash}`, ...device, driver: driver.name };
  });
}

/** The libstdc++ that the library would get in a program that has none yet. */
const ownLibstdcxx = (library: string) =>
  new Promise<string | undefined>((resolve) =>
    execFile("ldd", [library], { timeout: 5000 }, (_, listing) => {
      const path = /libstdc\+\+\.so\.6 => (\/.*) \(0x/.exec(listing)?.[1];
      resolve(path && normalize(path));
    }),
  );

async function loadFailure(pool: WorkerPool, reason: string): Promise<Probe | DriverProblem> {
  const { driver } = pool;
  if (/GLIBCXX_|CXXABI_/.test(reason)) {
    const preload = driver.library && !driver.preload ? await ownLibstdcxx(driver.library) : undefined;
    const retry = preload ? await probeDriver(pool.forDriver({ ...driver, preload })) : undefined;
    if (!retry?.devices.length) return problems.libstdcxx({ ...driver, preload: undefined }, reason);
    return { ...retry, problems: [problems.libstdcxx(retry.pool.driver, reason), ...retry.problems] };
  }
  // koffi takes the library's own name off the front of the reason. The name of one that it needs stays.
  const isMissing = reason.startsWith("cannot open shared object file: No such file");
  return isMissing ? problems.missingLibrary(driver) : problems.loadFailed(driver, reason);
}

async function list(pool: WorkerPool): Promise<Probe | DriverProblem> {
  const { driver } = pool;
  try {
    const answer = await pool.run("list", undefined, {
      doing: "listing its devices",
      timeoutSeconds: limits.listSeconds,
    });
    if ("failed" in answer)
      return answer.failed === "loader" ? problems.noLoader(answer.reason) : await loadFailure(pool, answer.reason);
    if (answer.platforms.length === 0)
      return driver.searched ? problems.noDriver(driver.searched) : problems.noPlatform(driver);
    return {
      pool,
      devices: identify(
        answer.platforms.flatMap(({ devices }) => devices),
        driver,
        answer.libraryPath,
      ),
      problems: [
        ...(driver.icdFlaw ? [problems.flawedIcdFile(driver)] : []),
        ...answer.platforms
          .filter(({ devices }) => devices.length === 0)
          .map(({ name }) => problems.noDevices(driver, name)),
      ],
    };
  } catch (error) {
    const folderFault = reasonOf(error) === "temporaryFolder" ? error : fullFolderError(messageOf(error));
    if (folderFault) return problems.temporaryFolder(messageOf(folderFault));
    if (!(error instanceof WorkerLost)) return problems.loadFailed(driver, messageOf(error));
    const lastLine = error.lastWords.trim().split("\n").at(-1);
    return problems.lost(
      driver,
      error.how === "timedOut" ? "hung" : "crashed",
      lastLine ? `${error.message} It said: ${lastLine}` : error.message,
    );
  }
}

/** Lists one driver's devices, or says why it has none. The worker stays, for the first build. */
export async function probeDriver(pool: WorkerPool): Promise<Probe> {
  let answer = await list(pool);
  // The system may have killed the worker, and that must not hide the driver's devices until the next rescan.
  if ("kind" in answer && answer.kind === "crashed") answer = await list(pool);
  const probe = "kind" in answer ? { pool, devices: [], problems: [answer] } : answer;
  if (probe.devices.length === 0 || probe.pool !== pool) pool.close();
  return probe;
}

async function contextFault(pool: WorkerPool, device: Device, mayRetry = true): Promise<string | undefined> {
  try {
    const doing = `making a context on ${device.name}`;
    await pool.run("tryContext", device, { doing, timeoutSeconds: limits.buildSeconds });
    return undefined;
  } catch (error) {
    return mayRetry && isCrash(error as Error) ? contextFault(pool, device, false) : messageOf(error);
  }
}

/** Marks a device that makes no context, and returns why. The worker keeps its first context, for the first build. */
export async function tryDevice(probe: Probe, device: Device): Promise<DriverProblem | undefined> {
  const fault = await contextFault(probe.pool, device);
  if (fault === undefined) return undefined;
  const problem = problems.noContext(probe.pool.driver, device, fault);
  probe.devices = probe.devices.map((one) => (one.id === device.id ? { ...one, unusable: true } : one));
  probe.problems.push(problem);
  return problem;
}
