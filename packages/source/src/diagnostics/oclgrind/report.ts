import type { LoggedPlace } from "../places/locator.ts";

/** A work-item or work-group that took part in a fault, and where it was. */
export type Party = { who?: string; place?: LoggedPlace };

/** One of Oclgrind's reports: a line at the margin, then lines that start with a tab. */
export interface Report {
  title: string;
  kernel?: string;
  /** Such as "Only 1 out of 2 work-items executed barrier". */
  detail?: string;
  /** Whether the instruction copies a whole struct or array. */
  isCopy?: boolean;
  /** A race or a divergence has two. */
  parties: [Party, Party?];
}

const KERNEL = /^\tKernel: +(\S+)/;
const WORK_GROUP = /^\tWork-group: (\([\d,]+\))/;
const ENTITY = /^\t(?:Entity|First entity|Second entity|Work-item): +(Global|Group)(\([\d,]+\))/;
const SECOND_PARTY = /^\t(Second entity|Previous work-items executed):/;
const PLACE = /^\tAt line (\d{1,10}) \(column (\d{1,10})\) of (.*):$/;

/**
 * Adds one indented line to a report. The instruction and the source line have two more spaces, and are of no use:
 * Oclgrind takes that line from the main source even when the fault is in a header.
 */
export function addLine(report: Report, line: string): void {
  report.kernel ??= KERNEL.exec(line)?.[1];
  if (line.startsWith("\tOnly ")) report.detail = line.trim();
  if (/^\t {2,}(tail )?call void @llvm\.mem(cpy|move)/.test(line)) report.isCopy = true;
  if (SECOND_PARTY.test(line)) report.parties[1] = {};
  const party = report.parties[1] ?? report.parties[0];
  const group = WORK_GROUP.exec(line);
  if (group) party.who = `work-group ${group[1]}`;
  const entity = ENTITY.exec(line);
  if (entity) party.who = `${entity[1] === "Global" ? "work-item" : "work-group"} ${entity[2]}`;
  const place = PLACE.exec(line);
  if (place) party.place = { name: place[3] ?? "", line: Number(place[1]), column: Number(place[2]) };
}
