import { adaptDocument, adaptSetup, withLaunch, withoutUnusedBuffers } from "@clplay/cl-core/plan";
import {
  type Argument,
  type BufferSpec,
  type ClDocument,
  type Kernel,
  type Launch,
  type Setup,
  toBase64,
} from "@clplay/protocol";
import { pickFiles } from "@/ui/download.ts";
import { bytesOf } from "../files/gather.ts";
import { currentDocument, editDocument } from "../work/store.ts";

/** The document's own launches, as far as they still fit the kernels. */
export const ownSetup = ({ buffers = {}, launches = [] }: ClDocument, kernels: Kernel[]): Setup =>
  withLaunch(adaptSetup({ buffers, launches }, kernels), kernels, true);

/**
 * Only what the user has changed is written into the document. The rest goes on being proposed, so that `n` and the
 * buffers follow when the launch size changes.
 */
export class SetupEditor {
  constructor(readonly kernels: Kernel[]) {}

  setLaunches(change: (launches: Launch[]) => Launch[]): void {
    const setup = ownSetup(currentDocument(), this.kernels);
    this.save(withoutUnusedBuffers({ ...setup, launches: change(setup.launches) }));
  }

  setLaunch(at: number, changes: Partial<Launch>): void {
    this.setLaunches((launches) =>
      launches.map((launch, index) => (index === at ? { ...launch, ...changes } : launch)),
    );
  }

  setArgument(at: number, argument: Argument, buffers: Setup["buffers"] = {}): void {
    const setup = ownSetup(currentDocument(), this.kernels);
    const launches = setup.launches.map((launch, index) =>
      index === at
        ? { ...launch, args: [...(launch.args ?? []).filter(({ name }) => name !== argument.name), argument] }
        : launch,
    );
    this.save({ launches, buffers: { ...setup.buffers, ...buffers } });
  }

  /** `shown` is the buffer as it was proposed. The argument is written down too, so that the buffer stays in use. */
  setBuffer(
    at: number,
    argument: Argument & { buffer: string },
    shown: BufferSpec,
    changes: Partial<BufferSpec>,
  ): void {
    const own = ownSetup(currentDocument(), this.kernels).buffers[argument.buffer] ?? {
      type: shown.type,
      image: shown.image,
      init: shown.init,
    };
    this.setArgument(at, argument, { [argument.buffer]: { ...own, ...changes } });
  }

  setSteps(steps: ClDocument["steps"]): void {
    editDocument({ ...ownSetup(currentDocument(), this.kernels), steps });
  }

  private save(setup: Setup): void {
    editDocument({ ...setup, steps: adaptDocument(currentDocument(), this.kernels).steps });
  }
}

/** Adds a data file to the document, and returns its name there. Data that no buffer uses any more is dropped. */
export async function pickDataFile(): Promise<string | undefined> {
  const [file] = await pickFiles();
  if (!file) return undefined;
  const { files, main, buffers = {} } = currentDocument();
  const used = new Set([
    main,
    ...Object.values(buffers).flatMap(({ init, expect }) => [init?.kind === "file" && init.file, expect?.file]),
  ]);
  const kept = Object.fromEntries(
    Object.entries(files).filter(([name, content]) => typeof content === "string" || used.has(name)),
  );
  let name = file.name;
  for (let copy = 2; Object.hasOwn(files, name); copy++) name = `${copy}-${file.name}`;
  editDocument({ files: { ...kept, [name]: { base64: toBase64(await bytesOf(file)) } } });
  return name;
}
