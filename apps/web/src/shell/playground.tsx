import { memo, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { DeviceTree } from "@/features/devices/tree.tsx";
import { EditorPane } from "@/features/editor/editor.tsx";
import type { Models } from "@/features/editor/models.ts";
import { DropZone } from "@/features/files/drop-zone.tsx";
import { FileList } from "@/features/files/list.tsx";
import { FileTabs } from "@/features/files/tabs.tsx";
import { StoreContext, useDraft, usePage, useSlice } from "@/features/hooks.ts";
import { emptyDocument } from "@/state/drafts/draft.ts";
import { type DialogProps, UiContext } from "@/ui/context.ts";
import { Dialog } from "@/ui/dialog.tsx";
import { Split } from "@/ui/split.tsx";
import { Banners } from "./banners.tsx";
import { type Example, Header } from "./header.tsx";
import { useChosenTheme, useIsPhone, useIsWide, useShowsDevices } from "./looks.ts";
import { Notices, QuestionDialog } from "./messages.tsx";
import { CompilerPanel, ResultsPanel } from "./panels.tsx";
import { Stacked } from "./stacked.tsx";
import { start } from "./start.ts";
import { Toolbar } from "./toolbar.tsx";

/** A narrow window gives the editor its whole width, and puts the two panels below it. A phone stacks all, and scrolls. */
const Workbench = memo(({ models }: { models: Models }) => {
  const isWide = useIsWide();
  const isPhone = useIsPhone();
  const showsDevices = useShowsDevices();
  const showsCode = useSlice("preferences", ({ buildTab }) => buildTab === "Binary");
  const [side, editor, compiler, results] = [
    <div key="side" className="column">
      <FileList />
      <DeviceTree />
    </div>,
    <EditorPane key="editor" models={models} tabs={<FileTabs showsList={showsDevices} />} />,
    <CompilerPanel key="compiler" />,
    <ResultsPanel key="results" />,
  ];
  if (isPhone) return <Stacked panes={[...(showsDevices ? [side] : []), editor, compiler, results]} />;
  const panes = isWide ? (
    <Split
      key="wide"
      name="the results"
      firstSize="61%"
      first={
        <Split
          name="the editor"
          orientation="vertical"
          firstSize="62%"
          firstAtMost={showsCode ? 42 : undefined}
          first={editor}
          second={compiler}
        />
      }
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
    <main>{showsDevices ? <Split name="the side panel" firstSize="236px" first={side} second={panes} /> : panes}</main>
  );
});

function Layout({ examples, models }: { examples: Example[]; models: Models }) {
  const isLoaded = useSlice("drafts", (state) => state.isLoaded);
  const main = useDraft((draft) => draft.document.main);
  const theme = useChosenTheme();
  const { reporting } = usePage().messages;
  const [dialog, showDialog] = useState<DialogProps>();
  const ui = useMemo(() => ({ theme, reporting, showDialog }), [theme, reporting]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  useEffect(() => {
    if (isLoaded) document.title = `${main} · clplay`;
  }, [isLoaded, main]);
  return (
    <UiContext value={ui}>
      <div className="app">
        {isLoaded && (
          <>
            <header>
              <Header examples={examples} />
              <Toolbar />
              <Banners />
            </header>
            <Workbench models={models} />
            <DropZone />
          </>
        )}
        <Notices />
        {dialog && <Dialog {...dialog} onClose={() => showDialog(undefined)} />}
        <QuestionDialog />
      </div>
    </UiContext>
  );
}

/** Once for the tab, however often React renders. */
let started: ReturnType<typeof start> | undefined;

export function Playground({ examples }: { examples: Example[] }) {
  started ??= start(examples[0]?.document ?? emptyDocument());
  return (
    <StoreContext value={started.store}>
      <Layout examples={examples} models={started.models} />
    </StoreContext>
  );
}
