import type { ClDocument } from "@clplay/protocol";
import { Keyboard, Link, Moon, PanelLeft, Sun } from "lucide-react";
import { pickToOpen } from "@/features/files/gather.ts";
import { recentDialog } from "@/features/files/recent.tsx";
import { versionsDialog } from "@/features/files/versions.tsx";
import { usePage } from "@/features/hooks.ts";
import { emptyDocument } from "@/state/drafts/draft.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Menu } from "@/ui/menu.tsx";
import { useShowsDevices } from "./looks.ts";
import { MODIFIER, shortcutsDialog } from "./shortcuts.tsx";

export interface Example {
  title: string;
  document: ClDocument;
}

export function Header({ examples }: { examples: Example[] }) {
  const { preferences, arrival, opener, saving, sharing } = usePage();
  const { showDialog } = useUi();
  const fileItems = [
    { label: "New", run: () => arrival.openExample(emptyDocument()) },
    { label: "Open files…", run: () => pickToOpen().then(opener.openFiles), keys: `${MODIFIER}+O` },
    { label: "Open a folder…", run: () => pickToOpen(true).then(opener.openFiles) },
    { label: "Recent work…", run: () => showDialog(recentDialog) },
    { label: "Earlier versions…", run: () => showDialog(versionsDialog) },
    { label: "Save", run: saving.save, keys: `${MODIFIER}+S`, startsGroup: true },
    { label: "Save as document", run: saving.asDocument },
  ];
  const exportItems = [
    { label: "C host program", run: () => sharing.exportAs("c") },
    { label: "Python script", run: () => sharing.exportAs("python") },
    ...(["build", "run", "tune"] as const).map((verb, at) => ({
      label: `Copy as command: clplay ${verb}`,
      run: () => sharing.copyAsCommand(verb),
      startsGroup: at === 0,
    })),
  ];
  const showsDevices = useShowsDevices();
  const other = useUi().theme === "dark" ? "light" : "dark";
  return (
    <div className="header">
      <IconButton
        label="Side panel"
        icon={PanelLeft}
        aria-pressed={showsDevices}
        onClick={() => preferences.set({ showsDevices: !showsDevices })}
      />
      <h1>
        cl<span>play</span>
      </h1>
      <Menu label="File" items={fileItems} />
      <Menu
        label="Examples"
        items={examples.map(({ title, document }) => ({ label: title, run: () => arrival.openExample(document) }))}
      />
      <Menu label="Export" items={exportItems} />
      <span className="spacer" />
      <IconButton
        label="Keyboard shortcuts"
        className="icon not-on-phone"
        icon={Keyboard}
        onClick={() => showDialog(shortcutsDialog)}
      />
      <IconButton
        label={`Use the ${other} theme`}
        icon={other === "dark" ? Moon : Sun}
        onClick={() => preferences.set({ theme: other })}
      />
      <Button icon={Link} onClick={sharing.share}>
        Share
      </Button>
    </div>
  );
}
