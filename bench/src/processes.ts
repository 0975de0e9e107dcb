import { readdirSync, readFileSync } from "node:fs";

/** A process can end at any moment. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields after the name, which may hold spaces. */
const statOf = (pid: number | string) =>
  readProc(`${pid}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");

export const isAlive = (pid: number) => !["", "Z"].includes(statOf(pid)[0] ?? "");

export const childrenOf = (parent: number) =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && Number(statOf(name)[1]) === parent)
    .map(Number);

export const pssOf = (pid: number) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024;

/** In MiB, of a process and its children. */
export const totalPss = (pid: number) => [pid, ...childrenOf(pid)].reduce((sum, each) => sum + pssOf(each), 0);

export async function peakPss(pid: number, work: Promise<unknown>): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, totalPss(pid));
  }, 25);
  await work.finally(() => clearInterval(timer));
  return peak;
}
