import { idOf, type Usage } from "@clplay/source/usage";

const DEFAULT_GROUPS = [[64], [8, 8], [4, 4, 4]];

const powerOfTwoBelow = (value: number) => 2 ** Math.floor(Math.log2(Math.max(1, value)));

/** What `tile[ly][lx]`, `tile[ly * 16 + lx]` or `group * 16 + lx` say of one dimension's local size. */
function impliedLength({ uses }: Usage, axis: number): number | undefined {
  const lengths = uses.flatMap(({ index, array, object }) => {
    const factorOf = (name: string) => index.find(({ names }) => names.join() === name)?.factor ?? 0;
    const step = factorOf(idOf("local", axis));
    const followsGroup = index.some(({ names }) => names.some((name) => name.startsWith("@local_size")));
    if (step <= 0 || followsGroup) return [];
    const outer = [idOf("group", axis), idOf("local", 0), idOf("local", 1), idOf("local", 2)]
      .map(factorOf)
      .filter((factor) => factor > step);
    if (outer.length > 0) return [Math.min(...outer) / step];
    if (!array?.isLocal) return [];
    const hasBorder = uses.some((use) => use.object === object && use.index.some(({ names }) => names.length === 0));
    // An odd length has a column of padding.
    return [hasBorder ? powerOfTwoBelow(array.length / step) : (array.length - (array.length % 2)) / step];
  });
  return lengths.length > 0 ? Math.max(1, Math.floor(Math.min(...lengths))) : undefined;
}

/** The local size that a kernel is written for, as far as its limit allows, and in which dimensions it insists on that. */
export function wantedGroup(usage: Usage, dimensions: number, most: number, mostOfAxis: number[]) {
  const usual = usage.tile?.length === dimensions ? usage.tile : (DEFAULT_GROUPS[dimensions - 1] ?? []);
  let room = most;
  return usual.map((otherwise, axis) => {
    const implied = impliedLength(usage, axis);
    const fitting = Math.min(implied ?? otherwise, room, mostOfAxis[axis] ?? 1);
    const length = fitting === implied ? implied : powerOfTwoBelow(fitting);
    room = Math.floor(room / length);
    return { length, isImplied: length === implied };
  });
}

/** The length itself, or else the largest power of two below it that divides a global size. */
export function dividing(size: number, wanted: number): number {
  let length = size % wanted === 0 ? wanted : powerOfTwoBelow(wanted);
  while (size % length !== 0) length /= 2;
  return length;
}
