import type { Coverage, Diagnostic } from "@clplay/protocol";
import type { Builds } from "./builds.ts";
import type { Drafts } from "./drafts/current.ts";
import type { MachineCodeSlice } from "./machine-code.ts";
import type { Messages } from "./messages.ts";
import type { Program } from "./program.ts";
import type { Runs } from "./runs.ts";
import { createSlice } from "./slice.ts";

type Place = Pick<Diagnostic, "file" | "line" | "column">;

interface MarksState {
  /** The compiler's diagnostics, and the places that a run of the same text found. */
  diagnostics: Diagnostic[];
  /** Those of them that a run found. Its result tells them in full. */
  findings?: Diagnostic[];
  isProvisional: boolean;
  /** What the shown run reached, while the text is the one that it ran. */
  coverage?: Coverage;
  /** The place that the editor is to go to once it shows that file. */
  wanted?: Place & { keepsFocus?: boolean };
}

interface Needs {
  messages: Messages;
  drafts: Drafts;
  program: Program;
  builds: Builds;
  runs: Runs;
  machineCode: MachineCodeSlice;
}

export type Marks = ReturnType<typeof createMarks>;

/** What is shown at the lines of the source. */
export function createMarks({ messages, drafts, program, builds, runs, machineCode }: Needs) {
  const slice = createSlice<MarksState>({ diagnostics: [], isProvisional: false });

  let last: unknown[] = [];
  function update(): void {
    const { problems } = builds.get();
    const { findings, shown, running } = runs.get();
    const found =
      findings?.revision === program.revision() && findings.diagnostics.length > 0 ? findings.diagnostics : undefined;
    const coverage = !running && shown?.revision === program.revision() ? shown.result.coverage : undefined;
    const { spills } = machineCode.get();
    const spilt =
      spills?.revision === program.revision() && spills.diagnostics.length > 0 ? spills.diagnostics : undefined;
    if (spilt === last[3] && problems === last[0] && found === last[1] && coverage === last[2]) return;
    last = [problems, found, coverage, spilt];
    slice.set({
      diagnostics: [...problems.diagnostics, ...(spilt ?? []), ...(found ?? [])],
      findings: found,
      isProvisional: problems.isProvisional,
      coverage,
    });
  }
  for (const source of [builds, runs, program, machineCode]) source.subscribe(update);

  function reveal({ file, line, column }: Place, { keepsFocus = false } = {}) {
    if (file === undefined) return;
    if (!Object.hasOwn(drafts.document().files, file))
      return messages.notify(`${file} is on disk, and is not among this document's files.`);
    if (file !== drafts.current().activeFile) drafts.update({ activeFile: file });
    slice.set({ wanted: { file, line, column, ...(keepsFocus && { keepsFocus }) } });
  }

  return { ...slice, reveal };
}
