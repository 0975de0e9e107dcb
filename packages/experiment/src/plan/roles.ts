import type { Parameter } from "@clplay/protocol";

/** Names are tested in lower case, without underscores. */
const ROLES = [
  ["zero", /offset|^off|^(start|first|begin|base|origin)|^[xyz]0$|^(in|out|roi|r|rin|roiin)?[xy](offs?)?$|^(min|low)/],
  ["width", /width|^([io]?w|(r|rin|in|out)?wd|nx|sizex|[nm]?cols|numcols|columns|numcolumns)$/],
  ["height", /height|^([io]?h|(r|rin|in|out)?ht|ny|sizey|[nm]?rows|numrows)$/],
  ["depth", /depth|^(nz|sizez)$/],
  ["pitch", /stride|pitch|^ld[a-z]?$/],
  ["repeats", /iter|steps|repeat|rounds/],
  ["group", /^(block|group|tile|local|wg)size$/],
  ["side", /^([nmk]|dim|size|side)$/],
  ["total", /^(num|n(elem|item|point|pixel|part|bod|sample|val))|(count|len|length|size|total|elements)$/],
] as const;

export type Role = (typeof ROLES)[number][0];

/** What an integer parameter's name says that it is. */
export const roleByName = ({ name }: Parameter): Role | undefined =>
  ROLES.find(([, pattern]) => pattern.test(name.toLowerCase().replaceAll("_", "")))?.[0];

export const AXES = ["width", "height", "depth"] as const;
