import { idOf, isCounter, isParameter, type Sum, type Usage } from "@clplay/source/usage";

/** Names are tested in lower case, without underscores. */
const ROLES = [
  ["width", /width|^([io]?w|(r|rin|in|out)?wd|nx|sizex|xsize|dimx|[nm]?cols|numcols|columns|numcolumns)\d?$/],
  ["height", /height|^([io]?h|(r|rin|in|out)?ht|ny|sizey|ysize|dimy|[nm]?rows|numrows)\d?$/],
  ["depth", /depth|^(nz|sizez|zsize|dimz)$/],
  [
    "zero",
    /offset|^off|offs?$|^(start|first|begin|base|origin|left|top)|^[xyz]0$|^(in|out|roi|r|rin|roiin)?[xy]$|^(min|low)|min$/,
  ],
  ["pitch", /stride|pitch|^ld[a-z]?$|^(src|dst|mask|in|out|row)\d?step$/],
  ["repeats", /iter|steps|repeat|rounds/],
  ["entries", /(cluster|centroid|classe|bin|bucket|tap)(s|count)$|^n(um)?(cluster|centroid|bin)/],
  ["few", /cluster|centroid|classes|border|margin|levels?$/],
  ["group", /^(block|group|tile|local|wg)size$/],
  ["side", /^([nmk]|dim|size|side)$/],
  ["total", /^(num|n(elem|item|point|pixel|part|bod|sample|val))|(count|len|length|size|total|elements)$/],
  ["most", /^(max|high|upper)|max$/],
] as const;

export type Role = (typeof ROLES)[number][0];
export type Roles = Map<string, Role | undefined>;

export const AXES = ["width", "height", "depth"] as const;
const isAxis = (role?: Role) => AXES.some((axis) => axis === role);
export const isSize = (role?: Role) => isAxis(role) || role === "side" || role === "total" || role === "pitch";
/** Whether it says how many there are of something. */
export const isCount = (role?: Role) => isSize(role) || role === "entries" || role === "repeats";

/** A loop up to one of these may well include it. */
const LAST_INDEX = /rad|^(r|to)$|order|deg|half|halo|pad|last|end$|range/;

const plain = (name: string) => name.toLowerCase().replaceAll("_", "");

/** A field goes by its own name, and a vector's component by the vector's. */
export function roleByName(path: string): Role | undefined {
  const [last = "", whole = ""] = path.split(".").reverse();
  const isComponent = whole !== "" && /^[xyzw]$/.test(last);
  if (isComponent && /(size|dims?|shape|extent)$/.test(plain(whole))) return AXES["xyz".indexOf(last)];
  const role = ROLES.find(([, pattern]) => pattern.test(plain(last)))?.[0];
  return isComponent ? (roleByName(whole) ?? (/roi|pos|rect/.test(whole) ? "zero" : undefined)) : role;
}

const FLOATS: [RegExp, number][] = [
  [/^(dt|delta|eps)/, 0.01],
  [/^(a|alpha|scale|factor)$/, 2],
  [/^(min|low|black)|min$|^lo$/, 0],
  [/^thr|thresh/, 0.5],
];

/** A range such as `min` to `max` is not empty, and a threshold lies within random data. */
export const floatByName = (path: string) =>
  FLOATS.find(([pattern]) => pattern.test(plain(path.split(".").at(-1) ?? "")))?.[1] ?? 1;

const MAY_BOUND_ID: (Role | undefined)[] = [undefined, "most", "entries"];

const namesIn = (sum: Sum) => sum.flatMap(({ names }) => names);
const onlyName = (sum: Sum) => (namesIn(sum).length === 1 ? namesIn(sum)[0] : undefined);

/** The pitches of the rows that a counter walks along, as `w` is for `x` in `a[y * w + x]`. */
function pitchesOf(counter: string, { uses }: Usage): Sum[] {
  return uses.flatMap(({ index }) => {
    const step = index.find(({ names }) => names.join() === counter)?.factor;
    const rows = index.filter(({ factor, names }) => factor === step && names.length === 2 && names.some(isCounter));
    return rows.flatMap(({ names }) => names.filter(isParameter).map((name) => [{ factor: 1, names: [name] }]));
  });
}

/** What each integer stands for, by its name and by what the kernel does with it, and what bounds each dimension. */
export function rolesOf(integers: string[], dimensions: number, usage: Usage) {
  const roles = new Map(integers.map((name) => [name, roleByName(name)]));
  // Beside a `width`, a `w` is something else, such as a window.
  for (const name of ["w", "h"].filter((letter) => roles.has(letter)))
    if (
      integers.some((other) => other !== name && roles.get(other) === roles.get(name) && /^(width|height)$/.test(other))
    )
      roles.set(name, undefined);
  const isTaken = (role: Role) => [...roles.values()].includes(role);
  const limits = AXES.slice(0, dimensions).map((axis, at): Sum | undefined => {
    const id = idOf("global", at);
    const held = (usage.limits[id] ?? []).filter(
      (sum) => namesIn(sum).length > 0 && namesIn(sum).every((name) => roles.has(name)),
    );
    const candidates = [...held, ...(dimensions > 1 ? pitchesOf(id, usage) : [])];
    const rolesIn = (sum: Sum) => namesIn(sum).map((name) => roles.get(name));
    const limit =
      candidates.find((sum) => rolesIn(sum).every((role) => isSize(role) && role !== "pitch")) ??
      candidates.find(
        (sum) =>
          !isTaken(axis) && roles.has(onlyName(sum) ?? "") && rolesIn(sum).every((role) => MAY_BOUND_ID.includes(role)),
      );
    const name = limit && onlyName(limit);
    const role = roles.get(name ?? "");
    if (name && !isAxis(role) && (dimensions > 1 || role !== "side")) roles.set(name, dimensions > 1 ? axis : "total");
    return limit;
  });

  const bounding = new Set(limits.flatMap((limit) => namesIn(limit ?? [])));
  for (const [counter, [limit = []]] of Object.entries(usage.limits)) {
    const name = onlyName(limit) ?? "";
    if (!counter.startsWith("@count") || !roles.has(name) || bounding.has(name)) continue;
    // A loop within each work-item, over something else than the launch's data.
    const role = roles.get(name);
    if (!role || (role === "total" && !limits.includes(undefined)))
      roles.set(name, LAST_INDEX.test(plain(name)) ? "few" : "entries");
  }
  return { roles, limits };
}
