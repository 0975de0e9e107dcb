import { withReferenceSources } from "@clplay/experiment/plan";
import { badInput, documentSchema, fileNameProblem, parseDocument, textFilesOf } from "@clplay/protocol";
import { isKernelFile } from "@clplay/source/text";
import type { CSharp } from "../csharp.ts";
import { diskTextOf, namesByPath } from "../disk/texts.ts";
import type { Drafts } from "../drafts/current.ts";
import type { Version } from "../drafts/draft.ts";
import { preludeAfter } from "../drafts/prelude.ts";
import type { Host } from "../host.ts";
import type { Marks } from "../marks.ts";
import type { Messages } from "../messages.ts";
import { shelfAfterRename, withMain } from "../setup/by-class.ts";
import { asData } from "./bytes.ts";

interface Needs {
  host: Host;
  messages: Messages;
  drafts: Drafts;
  marks: Marks;
  cSharp: CSharp;
}

/** Changes to the document's list of files. None touches the disk. */
export function createFileEditor({ host, messages, drafts, marks, cSharp }: Needs) {
  function checkName(name: string) {
    const problem = Object.hasOwn(drafts.document().files, name)
      ? `there is a file ${name} already`
      : fileNameProblem(name);
    if (problem) throw badInput(`${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`);
  }

  function add(name: string): void {
    checkName(name);
    drafts.edit({ files: { ...drafts.document().files, [name]: "" } });
    marks.reveal({ file: name });
  }

  function rename(old: string, name: string): void {
    if (name === old) return;
    checkName(name);
    const { files, main } = drafts.document();
    const named = (key: string) => (key === old ? name : key);
    const renamed = Object.entries(files).map(([key, file]) => [named(key), file]);
    drafts.edit(
      {
        files: Object.fromEntries(renamed),
        main: named(main),
        ...preludeAfter(drafts.document(), old, name),
        ...withReferenceSources(drafts.document(), named),
      },
      { activeFile: name, otherSetups: shelfAfterRename(drafts.current().otherSetups, old, name) },
    );
  }

  async function remove(name: string) {
    const body = "Its text stays under File, Earlier versions. A file on disk is left as it is.";
    if (
      drafts.document().files[name] !== "" &&
      (await messages.ask(`Delete ${name}?`, body, ["Keep it", "Delete"])) !== "Delete"
    )
      return;
    const { [name]: _deleted, ...files } = drafts.document().files;
    const names = Object.keys(textFilesOf({ files }));
    const other = cSharp.get().kernels.find(({ file }) => names.includes(file))?.file;
    const next =
      drafts.document().main === name
        ? cSharp.mainIn(other ?? names.find(isKernelFile) ?? names[0] ?? "")
        : drafts.document();
    const { changes, otherSetups } = withMain(drafts.current(), next);
    drafts.edit(
      { ...changes, files, ...preludeAfter(drafts.document(), name) },
      { activeFile: next.main, otherSetups },
      "deleted",
    );
  }

  function makeMain(name: string): void {
    const { changes, otherSetups } = withMain(drafts.current(), cSharp.mainIn(name));
    drafts.edit({ ...changes, ...preludeAfter(drafts.document(), name) }, { otherSetups });
  }

  /** Puts a file last in the prelude, or takes it out. */
  function togglePrelude(name: string): void {
    const { prelude = [] } = drafts.document();
    drafts.edit(prelude.includes(name) ? preludeAfter(drafts.document(), name) : { prelude: [...prelude, name] });
  }

  /** What it takes the place of becomes an earlier version in its turn. */
  function restore({ name, text }: Pick<Version, "name" | "text">) {
    const draft = drafts.current();
    const { files } = draft.document;
    if (name !== draft.disk?.documentFile)
      return drafts.edit({ files: { ...files, [name]: text } }, { activeFile: name });
    const old = parseDocument(text, name, documentSchema);
    for (const [key, file] of Object.entries(old.files)) {
      if (typeof file === "string" || file.path === undefined) continue;
      const present = files[key];
      if (present === undefined) throw badInput(`That version needs ${file.path}, which is no longer open.`);
      old.files[key] = present;
    }
    const cleared = Object.fromEntries(Object.keys(draft.document).map((field) => [field, undefined]));
    drafts.edit({ ...cleared, ...old }, { activeFile: old.main });
    drafts.setAside(name, diskTextOf(draft, name) ?? "", "replaced");
  }

  /** Adds a data file to the document, and returns its name there. */
  async function pickDataFile(): Promise<string | undefined> {
    const [file] = await host.pickFiles();
    if (!file) return undefined;
    const data = await asData(file);
    const { files } = drafts.document();
    const taken = new Set([...Object.keys(files), ...namesByPath(drafts.current())]);
    let name = file.name;
    for (let copy = 2; taken.has(name); copy++) name = `${copy}-${file.name}`;
    drafts.edit({ files: { ...files, [name]: data } });
    return name;
  }

  return { add, rename, remove, restore, makeMain, togglePrelude, pickDataFile };
}
