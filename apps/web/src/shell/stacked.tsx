import { type ReactElement, useEffect, useRef } from "react";
import { useSlice } from "@/features/hooks.ts";
import { Boundary } from "@/ui/boundary.tsx";

/** For a phone. The results come last, and so a run scrolls to them. */
export function Stacked({ panes }: { panes: ReactElement[] }) {
  const main = useRef<HTMLElement>(null);
  const isRunning = useSlice("runs", ({ running }) => Boolean(running));
  useEffect(() => {
    if (isRunning) main.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [isRunning]);
  return (
    <main className="stacked" ref={main}>
      {panes.map((pane) => (
        <Boundary key={pane.key}>{pane}</Boundary>
      ))}
    </main>
  );
}
