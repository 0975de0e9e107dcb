import { Button } from "@/ui/button.tsx";
import { Banner } from "@/ui/pieces.tsx";
import { usePage, useSlice } from "../hooks.ts";

export function DiskBanner() {
  const { keepMine, takeFromDisk } = usePage().disk;
  const { conflicts, isDetached } = useSlice("disk");
  return (
    <>
      {isDetached && (
        <Banner tone="warning">
          <span>
            This agent was started without these files, so the page no longer follows them on disk. Open them with{" "}
            <code>clplay FILE</code> again; your edits are kept.
          </span>
        </Banner>
      )}
      {Object.entries(conflicts).map(([name, text]) => (
        <Banner key={name} tone="warning">
          <span>
            <strong>{name}</strong> has changed on disk, and has unsaved edits here.
          </span>
          <Button onClick={() => keepMine(name, text)}>Keep my version</Button>
          <Button onClick={() => takeFromDisk(name, text)}>Load from disk</Button>
        </Banner>
      ))}
    </>
  );
}
