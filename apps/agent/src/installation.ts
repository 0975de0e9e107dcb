import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

declare const CLPLAY_VERSION: string;
export const version = CLPLAY_VERSION;

/** A file beside the bundle. All of the bundle's chunks lie in one folder. */
export const bundled = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const pageFolder = bundled("../../web/out");

export const stateFolder = () => resolve(process.env.CLPLAY_HOME || join(homedir(), ".clplay"));
