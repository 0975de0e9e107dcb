import { isCSharpFile } from "@clplay/source/text";
import { Ellipsis, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Menu } from "@/ui/menu.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { useDraft, usePage } from "../hooks.ts";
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
    useShallow(({ disk, document }) =>
      names.filter(
        (name) =>
          disk &&
          (name in disk.known || !disk.documentFile) &&
          typeof document.files[name] === "string" &&
          disk.known[name] !== document.files[name],
      ),
    ),
  );
  const [main, active] = useDraft(useShallow((draft) => [draft.document.main, draft.activeFile] as const));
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
          { label: "Make it the main file", run: () => drafts.edit({ main: active }), disabled: active === main },
          {
            label: "Rename…",
            run: () => showDialog(nameDialog(`Rename ${active}`, active, (name) => files.rename(active, name))),
          },
          { label: "Download", run: saving.activeFile },
          { label: "Delete…", run: () => files.remove(active), disabled: names.length === 1, startsGroup: true },
        ]}
      />
    </div>
  );
}
