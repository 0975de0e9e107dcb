import { fileURLToPath } from "node:url";

/** A file beside the bundle. The command's and the worker's bundles lie in one folder. */
export const bundled = (name: string) => fileURLToPath(new URL(name, import.meta.url));
