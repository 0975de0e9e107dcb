import { isCSharpFile, isKernelFile } from "@clplay/source/text";
import { Ellipsis, List, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Menu } from "@/ui/menu.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { useDraft, usePage, useUnusedFiles } from "../hooks.ts";
import { KernelPicker } from "./kernel-picker.tsx";
import { useFileLabels } from "./labels.tsx";
import { nameDialog } from "./name-dialog.tsx";

export function FileTabs({ showsList }: { showsList: boolean }) {
  const { drafts, files, saving, preferences } = usePage();
  const { showDialog } = useUi();
  const { names, labelOf } = useFileLabels();
  const unused = useUnusedFiles();
  const [main, active] = useDraft(useShallow((draft) => [draft.document.main, draft.activeFile] as const));
  const prelude = useDraft(useShallow(({ document }) => document.prelude ?? []));
  const bar = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the main file's tab is wider
  useEffect(() => {
    bar.current
      ?.querySelector(`[title="${CSS.escape(active)}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active, main]);
  const tabs = names.map((name) => ({ id: name, title: name, ...labelOf(name) }));
  const makeMain = () => files.makeMain(active);
  const togglePrelude = () => files.togglePrelude(active);
  const mayGoBefore = active !== main && !isCSharpFile(main) && !isCSharpFile(active);
  return (
    <>
      <div className="bar files" ref={bar}>
        {!showsList && names.length > 1 && (
          <IconButton label="List all files" icon={List} onClick={() => preferences.set({ showsDevices: true })} />
        )}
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
