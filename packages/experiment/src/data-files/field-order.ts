import { badInput } from "@clplay/protocol/errors";
import type { DataTarget } from "./data-file.ts";

/** A value's place in its row, and what is left of its path: `pos[1].x` is pos, 1, x. */
type Leaf = { at: number; path: string[] };

const leavesOf = (paths: string[]) => paths.map((path, at) => ({ at, path: path.match(/[^.[\]]+/g) ?? [] }));

function byFirstName(leaves: Leaf[]): Map<string, Leaf[]> {
  const groups = new Map<string, Leaf[]>();
  for (const { at, path } of leaves) {
    const [name = "", ...rest] = path;
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push({ at, path: rest });
  }
  return groups;
}

const COLOURS: Record<string, string> = { red: "r", green: "g", blue: "b", alpha: "a" };

/** Gives a vector's lanes their usual names, where all of them go by their colours or their numbers. */
function asLanes(given: Leaf[], wanted: Leaf[], colours: string): Leaf[] {
  if (!wanted.every(({ path }, lane) => path.join() === "xyzw"[lane])) return given;
  const names = given.map(({ path }) => path.join().toLowerCase()).map((name) => COLOURS[name] ?? name);
  const lanes = [[...colours], ["s0", "s1", "s2", "s3"]]
    .map((aliases) => aliases.slice(0, wanted.length))
    .find((aliases) => aliases.toSorted().join() === names.toSorted().join());
  return lanes
    ? given.map(({ at }, index) => ({ at, path: ["xyzw".charAt(lanes.indexOf(names[index] ?? ""))] }))
    : given;
}

/** The given leaves in the order of the wanted ones. */
function arrange(named: Leaf[], wanted: Leaf[], type: string, colours = "rgba"): Leaf[] {
  if (wanted.length === 1) return named;
  const given = asLanes(named, wanted, colours);
  const [has, needs] = [byFirstName(given), byFirstName(wanted)];
  const loose = new Map([...needs.keys()].map((name) => [name.toLowerCase(), name]));
  const fieldFor = (name: string) => (needs.has(name) ? name : loose.get(name.toLowerCase()));
  const matches = new Map([...has].map(([name, leaves]) => [fieldFor(name), leaves]));
  const fits = [...needs].every(([name, leaves]) => matches.get(name)?.length === leaves.length);
  if (fits && given.length === wanted.length && !needs.has(""))
    return [...needs].flatMap(([name, leaves]) => arrange(matches.get(name) ?? [], leaves, type));
  const isMisplaced = ({ path: [name = ""] }: Leaf, at: number) =>
    /^\D/.test(name) && fieldFor(name) !== undefined && fieldFor(name) !== wanted[at % wanted.length]?.path[0];
  if (!given.some(isMisplaced)) return given;
  const list = (groups: Map<string, Leaf[]>) =>
    [...groups]
      .slice(0, 20)
      .map(([name, { length }]) => (length > 1 ? `${name} (${length} values)` : name))
      .join(", ");
  throw badInput(`it has the fields ${list(has)}, and ${type} has ${list(needs)}. Give them the same names`);
}

/**
 * Which of a row's named values goes into each flat value. Names that are all the type's own give the order. Other names
 * go by position, unless that would put one field's value into another. An image's lanes have the colours of
 * its channel order.
 */
export const fieldOrder = (names: string[], { layout: { slots, type }, order }: DataTarget): number[] =>
  arrange(leavesOf(names), leavesOf(slots.map(({ path }) => path)), type, order?.toLowerCase()).map(({ at }) => at);
