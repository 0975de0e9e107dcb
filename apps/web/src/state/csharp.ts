import { type CSharpKernel, isErrorOf, messageOf, textFilesOf } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import { mayBuild } from "./drafts/draft.ts";
import { byName } from "./files/list.ts";
import { newestOnly } from "./newest.ts";
import type { Program } from "./program.ts";
import { keyOf, type Main, withMain } from "./setup/by-class.ts";
import { createSlice } from "./slice.ts";

interface CSharpState {
  /** Sorted by name. */
  kernels: CSharpKernel[];
  code?: string;
  error?: string;
}

interface Needs {
  connection: Connection;
  drafts: Drafts;
  program: Program;
}

export type CSharp = ReturnType<typeof createCSharp>;

/** What the translator makes of a draft whose main file is C#. */
export function createCSharp({ connection, drafts, program }: Needs) {
  const slice = createSlice<CSharpState>({ kernels: [] });
  const nextQuestion = newestOnly();
  const kernelsIn = (name: string) => slice.get().kernels.filter(({ file }) => file === name);

  /** The class is named only where that is needed, since it makes the document format 2. */
  function mainFor({ file: main, className: kernelClass }: CSharpKernel): Main {
    const hasSettings = Object.hasOwn(drafts.current().otherSetups ?? {}, keyOf({ main, kernelClass }));
    return kernelsIn(main).length > 1 || hasSettings ? { main, kernelClass } : { main };
  }

  /** A file's first kernel, if it has any. */
  function mainIn(file: string): Main {
    const [first] = kernelsIn(file);
    return first ? mainFor(first) : { main: file };
  }

  /** The kernel that is built. */
  function chosen(): CSharpKernel | undefined {
    const { main, kernelClass } = drafts.document();
    const own = kernelsIn(main).filter(({ className = kernelClass }) => (kernelClass ?? className) === className);
    return own.length === 1 ? own[0] : undefined;
  }

  function choose(kernel: CSharpKernel): void {
    const { changes, otherSetups } = withMain(drafts.current(), mainFor(kernel));
    drafts.edit(changes, { activeFile: kernel.file, otherSetups });
  }

  /** The main file of sources that were just opened is a guess, which can be a base class or hold several kernels. */
  function mendGuess(): void {
    const draft = drafts.current();
    const { document, editedAt, consent, disk, origin = "" } = draft;
    if (chosen() || (editedAt ?? consent ?? disk?.documentFile) !== undefined) return;
    const kernel = kernelsIn(document.main)[0] ?? (isCSharpFile(origin) ? undefined : slice.get().kernels[0]);
    const main = kernel && mainFor(kernel);
    if (main && keyOf(main) !== keyOf(document))
      drafts.follow({ ...draft, document: { ...document, ...main }, activeFile: main.main });
  }

  function translate(): void {
    const { signal, ifNewest } = nextQuestion();
    const { main, kernelClass, files } = drafts.document();
    if (!isCSharpFile(main) || !mayBuild(drafts.current())) return;
    const document = { version: 2 as const, main, kernelClass, files: textFilesOf({ files }) };
    connection.call("translate", { document }, { signal }).then(
      ifNewest(({ code, kernels }) => {
        const isFirst = slice.get().kernels.length === 0;
        slice.set({ code, error: undefined, kernels: kernels.toSorted((a, b) => byName(a.name, b.name)) });
        if (isFirst) mendGuess();
      }),
      ifNewest((error) => isErrorOf(error, "stale") || slice.set({ code: undefined, error: messageOf(error) })),
    );
  }

  drafts.onSwitch(() => slice.set({ kernels: [], code: undefined, error: undefined }));
  drafts.subscribe(({ draft }, before) => mayBuild(draft) && !mayBuild(before.draft) && translate());
  program.subscribe(translate);
  connection.onOpen(translate);

  return { ...slice, mainIn, chosen, choose };
}
