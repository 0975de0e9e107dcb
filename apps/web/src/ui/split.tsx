import { type ReactNode, useEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import * as z from "zod";
import { Boundary } from "./boundary.tsx";
import { readSetting, writeSetting } from "./settings.ts";

interface SplitProps {
  /** Names the sizes in storage, and the handle for screen readers. */
  name: string;
  orientation?: "horizontal" | "vertical";
  firstSize: string;
  /** In percent. While it is set, the first pane gives way to the second, until the user moves the handle. */
  firstAtMost?: number;
  first: ReactNode;
  second: ReactNode;
}

const layoutSchema = z.object({ first: z.number().min(0), second: z.number().min(0) });

/** Two panes whose sizes survive a reload. */
export function Split({ name, orientation = "horizontal", firstSize, firstAtMost, first, second }: SplitProps) {
  const key = `clplay.layout.${name}.${orientation}`;
  const ids = [1, 2].map((number) => `${name}-${number}`.replace(/\W+/g, "-"));
  const [firstId = "", secondId = ""] = ids;
  const stored = readSetting(key, layoutSchema);
  const pane = usePanelRef();
  useEffect(() => {
    if (firstAtMost === undefined) return;
    const share = () => pane.current?.getSize().asPercentage ?? 0;
    let before = 0;
    // At the first render the panes have no sizes yet.
    const frame = requestAnimationFrame(() => {
      before = share();
      if (before > firstAtMost) pane.current?.resize(`${firstAtMost}%`);
    });
    return () => {
      cancelAnimationFrame(frame);
      if (before > firstAtMost && Math.abs(share() - firstAtMost) < 0.5) pane.current?.resize(`${before}%`);
    };
  }, [pane, firstAtMost]);
  return (
    <Group
      orientation={orientation}
      defaultLayout={stored && { [firstId]: stored.first, [secondId]: stored.second }}
      onLayoutChanged={(layout, { isUserInteraction }) =>
        isUserInteraction && writeSetting(key, { first: layout[firstId], second: layout[secondId] })
      }
    >
      <Panel id={firstId} panelRef={pane} className="pane" defaultSize={firstSize} minSize="70px">
        <Boundary>{first}</Boundary>
      </Panel>
      <Separator className="separator" aria-label={`Resize ${name}`} />
      <Panel id={secondId} className="pane" minSize="70px">
        <Boundary>{second}</Boundary>
      </Panel>
    </Group>
  );
}
