import { isCSharpFile, isKernelFile } from "@clplay/source/text";
import { Ellipsis, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { diskTextOf, isOnDisk } from "@/state/disk/texts.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Menu } from "@/ui/menu.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { useDraft, usePage, useUnusedFiles } from "../hooks.ts";
import { KernelPicker } from "./kernel-picker.tsx";
import { nameDialog } from "./name-dialog.tsx";

export function FileTabs() {
  const { drafts, files, saving } = usePage();
  const { showDialog } = useUi();
  const names = useDraft(
    useShallow(({ document }) =>
      Object.keys(document.files).filter((name) => name === document.main || typeof document.files[name] === "string"),
    ),
  );
  const unsaved = useDraft(
    useShallow((draft) => names.filter((name) => diskTextOf(draft, name) !== undefined && !isOnDisk(draft, name))),
  );
  const unused = useUnusedFiles();
  const [main, active] = useDraft(useShallow((draft) => [draft.document.main, draft.activeFile] as const));
  const prelude = useDraft(useShallow(({ document }) => document.prelude ?? []));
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
        <span className={unused.has(name) ? "unused" : undefined}>{name}</span>
        {name === main && names.length > 1 && <span className="tag">main</span>}
        {prelude.includes(name) && (
          <span className="tag">prelude{prelude.length > 1 && ` ${prelude.indexOf(name) + 1}`}</span>
        )}
        {unsaved.includes(name) && <span className="unsaved" role="img" aria-label="not saved" />}
      </>
    ),
  }));
  const makeMain = () => files.makeMain(active);
  const togglePrelude = () => files.togglePrelude(active);
  const mayGoBefore = active !== main && !isCSharpFile(main) && !isCSharpFile(active);
  return (
    <>
      {" "}
      <div className="bar files" ref={bar}>
        <Tabs
          label="Files"
          look="files"
          tabs={tabs}
          selected={active}
          onSelect={(activeFile) => drafts.update({ activeFile })}
        />
        <IconButton
          label="Add a file"
          icon={Plus}
          onClick={() => showDialog(nameDialog("Add a file", "header.h", files.add))}
        />
        <span className="spacer" />
        {isCSharpFile(main) && <KernelPicker />}
        <Menu
          trigger={<IconButton label="More for this file" icon={Ellipsis} />}
          items={[
            { label: "Make it the main file", run: makeMain, disabled: active === main },
            {
              label: prelude.includes(active) ? "Take it out of the prelude" : "Put it before the main file",
              run: togglePrelude,
              disabled: !mayGoBefore,
            },
            {
              label: "Rename…",
              run: () => showDialog(nameDialog(`Rename ${active}`, active, (name) => files.rename(active, name))),
            },
            { label: "Download", run: saving.activeFile },
            { label: "Delete…", run: () => files.remove(active), disabled: names.length === 1, startsGroup: true },
          ]}
        />
      </div>
      {unused.has(active) && (
        <div className="banner" role="note">
          <span>
            <strong>{active}</strong> is not part of the build: {main} does not include it.
          </span>
          {isKernelFile(active) && <Button onClick={makeMain}>Make it the main file</Button>}
          {mayGoBefore && <Button onClick={togglePrelude}>Put it before the main file</Button>}
        </div>
      )}
    </>
  );
}
