import { isInside } from "@clplay/jobs/disk";
import type { Staging } from "@clplay/jobs/program";
import { relative, resolve } from "@clplay/protocol/paths";
import type { IncludeGraph } from "@clplay/source/includes";

/** An include folder, with the way to it through a link in the build's folder. */
export interface IncludeLink {
  link: Staging["links"][number];
  route: string;
  folder: string;
}

/**
 * Windows takes `inc0/..` for the folder that holds the link, where other systems follow the link first. There the link
 * leads to a folder that no include climbs out of, and the route goes on from it.
 */
export function linkTo(folder: string, name: string, staged: boolean, { climbedTo }: IncludeGraph): IncludeLink {
  const summits = process.platform === "win32" ? [...climbedTo] : [];
  const top = summits.reduce((highest, summit) => (isInside(summit, highest) ? summit : highest), folder);
  return { link: { name, folder: top, staged }, route: resolve(name, relative(top, folder)), folder };
}

export const optionFor = ({ route }: IncludeLink) => (/[\s']/.test(route) ? `-I "${route}"` : `-I ${route}`);

/** Each folder as a driver's log may spell it, with its path. */
export const spellingsOf = ({ link, route, folder }: IncludeLink): [string, string][] => [
  [route, folder],
  [link.name, link.folder],
];
