import { Keyboard, Link, Moon, PanelLeft, Sun } from "lucide-react";
import { Button, IconButton } from "@/ui/button.tsx";
import { Menu } from "@/ui/menu.tsx";
import { reporting } from "@/ui/notices.tsx";
import { pickAndOpen } from "../files/open.ts";
import { save, saveAsDocument } from "../files/save.ts";
import { copyAsCommand, exportAsC, share } from "../share/share.ts";
import { openWork } from "../work/autosave.ts";
import type { Example } from "../work/read-examples.ts";
import { showRecentWork } from "../work/recent.tsx";
import { emptyDocument } from "../work/store.ts";
import { newWork } from "../work/work.ts";
import { prefer, useShowsDevices, useTheme } from "./preferences.ts";
import { MODIFIER, showShortcuts } from "./shortcuts.tsx";

const start = (document: Example["document"]) => openWork(newWork(document, { isUntouched: true }));

const FILE_ITEMS = [
  { label: "New", run: () => start(emptyDocument()) },
  { label: "Open files…", run: () => pickAndOpen(), keys: `${MODIFIER}+O` },
  { label: "Open a folder…", run: () => pickAndOpen(true) },
  { label: "Recent work…", run: showRecentWork },
  { label: "Save", run: save, keys: `${MODIFIER}+S`, startsGroup: true },
  { label: "Save as document", run: saveAsDocument },
];

const EXPORT_ITEMS = [
  { label: "C host program", run: exportAsC },
  ...(["build", "run", "tune"] as const).map((verb, at) => ({
    label: `Copy as command: clplay ${verb}`,
    run: () => copyAsCommand(verb),
    startsGroup: at === 0,
  })),
];

export function Header({ examples }: { examples: Example[] }) {
  const showsDevices = useShowsDevices();
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <div className="header">
      <IconButton
        label="Side panel"
        icon={PanelLeft}
        aria-pressed={showsDevices}
        onClick={() => prefer({ showsDevices: !showsDevices })}
      />
      <h1>
        cl<span>play</span>
      </h1>
      <Menu label="File" items={FILE_ITEMS} />
      <Menu
        label="Examples"
        items={examples.map(({ title, document }) => ({ label: title, run: () => start(document) }))}
      />
      <Menu label="Export" items={EXPORT_ITEMS} />
      <span className="spacer" />
      <IconButton label="Keyboard shortcuts" icon={Keyboard} onClick={showShortcuts} />
      <IconButton
        label={`Use the ${other} theme`}
        icon={other === "dark" ? Moon : Sun}
        onClick={() => prefer({ theme: other })}
      />
      <Button icon={Link} onClick={reporting(share)}>
        Share
      </Button>
    </div>
  );
}
