import { baseName, isAbsolute, normalize, resolve } from "@clplay/protocol/paths";
import type { Sources } from "./sources.ts";

/** What drivers call the source that they were handed. Intel's name is a counter, and old NVIDIA's is empty. */
const OWN_NAME = /^(\d*|<kernel>|<source>|<stdin>|<program source>|program_source|BC-src-code|input\.cl)$/;
/** The temporary copies of PoCL, AMD and ROCm. */
const TEMPORARY_NAME = /^(tempfile[_-][\w-]+\.cl|OCL\w+\.cl|CompileSource)$/;
const SYSTEM_FOLDER = /^\/(usr|lib|lib64|opt|System|Library)\/|\/share\/pocl\//;

/** Stands for the source that the driver was handed, whatever it calls it. */
export const DRIVER_SOURCE = Symbol("the driver's source");

const withSlashes = (path: string) => path.replaceAll("\\", "/");

/** Turns the file names in a driver's log into the user's. */
export class FileNames {
  readonly #byBaseName = new Map<string, string[]>();

  constructor(private readonly sources: Sources) {
    for (const name of Object.keys(sources.files).sort((a, b) => b.length - a.length)) {
      if (!this.#byBaseName.get(baseName(name))?.push(name)) this.#byBaseName.set(baseName(name), [name]);
    }
  }

  /** Gives nothing for a file that is not the user's. */
  find(logged: string): string | typeof DRIVER_SOURCE | undefined {
    if (OWN_NAME.test(logged)) return DRIVER_SOURCE;
    const path = withSlashes(logged);
    const included = this.#throughFolders(path);
    const known = [...included, normalize(path)].find((name) => Object.hasOwn(this.sources.files, name));
    if (known !== undefined) return known;
    if (included.length > 0) return included[0];
    if (TEMPORARY_NAME.test(baseName(path))) return DRIVER_SOURCE;
    if (SYSTEM_FOLDER.test(path) || !isAbsolute(path)) return undefined;
    // A driver that is handed headers as text keeps them in a folder of its own choice.
    return this.#byBaseName.get(baseName(path))?.find((name) => path.endsWith(`/${name}`));
  }

  /** The path is not normalised first: in `inc0/../x.h`, it is the user's folder that `..` leaves. */
  #throughFolders(path: string): string[] {
    const rooted = `/${path}`;
    return Object.entries(this.sources.folders).flatMap(([seen, folder]) => {
      const part = `/${normalize(withSlashes(seen))}/`;
      const start = rooted.indexOf(part);
      return start < 0 ? [] : [resolve(folder, `./${rooted.slice(start + part.length)}`)];
    });
  }
}
