import { useEffect, useLayoutEffect } from "react";
import { DialogHost } from "@/ui/dialog.tsx";
import { Notices } from "@/ui/notices.tsx";
import { Split } from "@/ui/split.tsx";
import { BuildPanel } from "../build/panel.tsx";
import { DeviceTree } from "../devices/tree.tsx";
import { EditorPane } from "../editor/editor.tsx";
import { DropZone } from "../files/drop-zone.tsx";
import { ResultsPanel } from "../run/panel.tsx";
import type { Example } from "../work/read-examples.ts";
import { emptyDocument, useWork } from "../work/store.ts";
import { Banners } from "./banners.tsx";
import { Header } from "./header.tsx";
import { useIsWide, useShowsDevices, useTheme } from "./preferences.ts";
import { start } from "./start.ts";
import { Toolbar } from "./toolbar.tsx";

/** A narrow window gives the editor its whole width, and puts the two panels below it. */
function Workbench() {
  const isWide = useIsWide();
  const showsDevices = useShowsDevices();
  const [editor, compiler, results] = [
    <EditorPane key="editor" />,
    <BuildPanel key="compiler" />,
    <ResultsPanel key="results" />,
  ];
  const work = isWide ? (
    <Split
      key="wide"
      name="the results"
      firstSize="61%"
      first={<Split name="the editor" orientation="vertical" firstSize="62%" first={editor} second={compiler} />}
      second={results}
    />
  ) : (
    <Split
      key="narrow"
      name="the panels"
      orientation="vertical"
      firstSize="45%"
      first={editor}
      second={<Split name="the compiler" firstSize="50%" first={compiler} second={results} />}
    />
  );
  return (
    <main>
      {showsDevices ? <Split name="the side panel" firstSize="236px" first={<DeviceTree />} second={work} /> : work}
    </main>
  );
}

export function Playground({ examples }: { examples: Example[] }) {
  const isLoaded = useWork((state) => state.isLoaded);
  const main = useWork(({ work }) => work.document.main);
  const theme = useTheme();
  useEffect(() => start(examples[0]?.document ?? emptyDocument()), [examples]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  useEffect(() => {
    if (isLoaded) document.title = `${main} · clplay`;
  }, [isLoaded, main]);
  return (
    <div className="app">
      {isLoaded && (
        <>
          <header>
            <Header examples={examples} />
            <Toolbar />
            <Banners />
          </header>
          <Workbench />
          <DropZone />
        </>
      )}
      <Notices />
      <DialogHost />
    </div>
  );
}
