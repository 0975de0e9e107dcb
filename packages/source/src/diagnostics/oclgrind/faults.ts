import type { Report } from "./report.ts";

export interface Fault {
  /** What went wrong, without the addresses and indices that differ from one repeat to the next. */
  kind: string;
  message: string;
  /** What the second party did. */
  note?: string;
}

/** Oclgrind's titles and their plain wording. `$1` is a group of the pattern, and WHO is the work-item. */
const WORDING: [title: RegExp, message: string][] = [
  [
    /^Invalid (read|write) of size (\d+) at (\w+) memory.*/,
    "invalid $1: the $2-byte $1 by WHO is out of bounds in $3 memory",
  ],
  [/^Invalid memory load - .*not aligned.*/, "unaligned read: WHO uses an address that is not aligned for its type"],
  [/^Invalid memory store - .*not aligned.*/, "unaligned write: WHO uses an address that is not aligned for its type"],
  [/^Invalid write to read-only buffer/, "invalid write: WHO writes to a read-only buffer"],
  [/^Invalid read from write-only buffer/, "invalid read: WHO reads from a write-only buffer"],
  [/^Index \((-?\d+)\) exceeds static array size \((\d+)\)/, "invalid index: WHO uses index $1 of an array of $2"],
  [
    /^Uninitialized value written to (\w+) memory.*/,
    "uninitialised value: WHO writes to $1 memory what comes from a variable that was never set",
  ],
  [/^Controlflow depends on uninitialized value/, "uninitialised value: WHO branches on a variable that was never set"],
  [
    /^Uninitialized (address|value used as index).*/,
    "uninitialised value: WHO takes an address or an index from a variable that was never set",
  ],
  [/^Work-item finished without waiting for events/, "WHO ends without waiting for its asynchronous copy"],
  [/^Work-group divergence detected \(barrier\)/, "barrier divergence: WHO is not at the same barrier as its group"],
  [
    /^Work-group divergence detected \(async copy\)/,
    "asynchronous copy divergence: WHO does not make the same copy as its group",
  ],
];

export const FATAL = "OCLGRIND FATAL ERROR";

const CHECKS = {
  bounds: /^Invalid (read|write)|^Index /,
  races: /data race/,
  uninitialised: /uninitialized/i,
  divergence: /divergence|without waiting/,
  alignment: /not aligned/,
};
export const OCLGRIND_CHECKS = Object.keys(CHECKS);

export const checkOf = ({ title }: Report) => Object.entries(CHECKS).find(([, pattern]) => pattern.test(title))?.[0];

/** Oclgrind takes a struct's padding for a value that was never set. */
export const isDoubtful = (report: Report) =>
  report.isCopy === true && report.title.startsWith("Uninitialized value written");

export function describeFault(report: Report): Fault {
  const {
    title,
    detail,
    parties: [first, second],
  } = report;
  const who = first.who ?? "a work-item";
  const kind = title.replace(/0x[\da-f]+|-?\d+/g, "");
  if (isDoubtful(report))
    return { kind: "copy", message: `${who} copies a struct with bytes that were never set: a field, or only padding` };
  if (title.startsWith(FATAL)) {
    const where = first.who ? ` in ${who}` : "";
    return { kind: `${kind}${detail}`, message: `Oclgrind cannot go on: ${detail ?? "it gives no cause"}${where}` };
  }
  const [, race, memory] = /^(Read-write|Write-write) data race at (\w+) memory/.exec(title) ?? [];
  if (race) {
    const other = second?.who ?? "another work-item";
    const clash = race === "Write-write" ? "both write" : "read and write";
    const message = `data race: ${who} and ${other} ${clash} the same ${memory} memory in no fixed order`;
    return { kind, message, note: `${other} reaches that memory here` };
  }
  const [, some, all] = /^Only (\d+) out of (\d+) work-items executed (.+)/.exec(detail ?? "") ?? [];
  if (some) {
    const [name, call] = title.includes("barrier") ? ["barrier", "barrier"] : ["asynchronous copy", "copy"];
    return {
      kind,
      message: `${name} divergence: only ${some} of the ${all} work-items of ${who} came to this ${call}`,
    };
  }
  const [pattern, wording] = WORDING.find(([known]) => known.test(title)) ?? [];
  const message = pattern && wording ? title.replace(pattern, wording).replace("WHO", who) : `${title}, in ${who}`;
  return { kind, message, note: "the work-items before it were here" };
}
