import { badInput, fileNameProblem, textFilesOf } from "@clplay/protocol";
import { isCSharpFile, isKernelFile } from "@clplay/source/text";
import { Ellipsis, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { IconButton } from "@/ui/button.tsx";
import { ask } from "@/ui/dialog.tsx";
import { Menu } from "@/ui/menu.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { KernelPicker } from "../editor/csharp.tsx";
import { currentDocument, editDocument, updateWork, useWork } from "../work/store.ts";
import { askForName } from "./name-dialog.tsx";
import { downloadActiveFile } from "./save.ts";

function checkName(name: string) {
  const problem = Object.hasOwn(currentDocument().files, name)
    ? `there is a file ${name} already`
    : fileNameProblem(name);
  if (problem) throw badInput(`${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`);
}

const addFile = () =>
  askForName("Add a file", "header.h", (name) => {
    checkName(name);
    editDocument({ files: { ...currentDocument().files, [name]: "" } }, { activeFile: name });
  });

const renameFile = (old: string) =>
  askForName(`Rename ${old}`, old, (name) => {
    if (name === old) return;
    checkName(name);
    const { files, main } = currentDocument();
    const renamed = Object.entries(files).map(([key, file]) => [key === old ? name : key, file]);
    editDocument({ files: Object.fromEntries(renamed), main: main === old ? name : main }, { activeFile: name });
  });

async function deleteFile(name: string) {
  const body = "Its text is removed from this document. A file on disk is left as it is.";
  if (currentDocument().files[name] !== "" && (await ask(`Delete ${name}?`, body, ["Keep it", "Delete"])) !== "Delete")
    return;
  const { [name]: _deleted, ...files } = currentDocument().files;
  const names = Object.keys(textFilesOf({ files }));
  const main = currentDocument().main === name ? (names.find(isKernelFile) ?? names[0] ?? "") : currentDocument().main;
  editDocument({ files, main }, { activeFile: main });
}

export function FileTabs() {
  const names = useWork(
    useShallow(({ work: { document } }) =>
      Object.keys(document.files).filter((name) => name === document.main || typeof document.files[name] === "string"),
    ),
  );
  const unsaved = useWork(
    useShallow(({ work: { disk, document } }) =>
      names.filter(
        (name) =>
          disk &&
          (name in disk.known || !disk.documentFile) &&
          typeof document.files[name] === "string" &&
          disk.known[name] !== document.files[name],
      ),
    ),
  );
  const [main, active] = useWork(useShallow(({ work }) => [work.document.main, work.activeFile] as const));
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    bar.current
      ?.querySelector(`[title="${CSS.escape(active)}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);
  const tabs = names.map((name) => ({
    id: name,
    title: name,
    content: (
      <>
        {name}
        {name === main && names.length > 1 && <span className="tag">main</span>}
        {unsaved.includes(name) && <span className="unsaved" role="img" aria-label="not saved" />}
      </>
    ),
  }));
  return (
    <div className="bar files" ref={bar}>
      <Tabs
        label="Files"
        look="files"
        tabs={tabs}
        selected={active}
        onSelect={(activeFile) => updateWork({ activeFile })}
      />
      <IconButton label="Add a file" icon={Plus} onClick={addFile} />
      <span className="spacer" />
      {isCSharpFile(main) && <KernelPicker />}
      <Menu
        trigger={<IconButton label="More for this file" icon={Ellipsis} />}
        items={[
          { label: "Make it the main file", run: () => editDocument({ main: active }), disabled: active === main },
          { label: "Rename…", run: () => renameFile(active) },
          { label: "Download", run: downloadActiveFile },
          { label: "Delete…", run: () => deleteFile(active), disabled: names.length === 1, startsGroup: true },
        ]}
      />
    </div>
  );
}
