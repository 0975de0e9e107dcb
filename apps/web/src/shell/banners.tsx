import { DeviceBanner } from "@/features/devices/select.tsx";
import { CaptureBanner } from "@/features/files/captures.tsx";
import { DiskBanner } from "@/features/files/disk-banner.tsx";
import { LinkBanner } from "@/features/files/link-banner.tsx";
import { usePage, useSlice } from "@/features/hooks.ts";
import { OverriddenBanner } from "@/features/options/overridden.tsx";
import type { ConnectionStatus } from "@/state/connection.ts";
import { Button } from "@/ui/button.tsx";
import { Banner, WithCode } from "@/ui/pieces.tsx";

const ADVICE: Partial<Record<ConnectionStatus, string>> = {
  gone: "The agent is gone. You can go on editing: the page reconnects by itself once `clplay` runs again.",
  noToken:
    "This browser does not have your token yet. Run `clplay` in a terminal, and open the address that it prints once.",
  wrongToken:
    "The agent on this port does not know this browser's token. Run `clplay` in a terminal, and open the address that it prints.",
  outdated: "The agent is another version than this page. Reload the page.",
};

export function Banners() {
  const { saving } = usePage();
  const advice = ADVICE[useSlice("connection", ({ status }) => status)];
  const { problem } = useSlice("autosave");
  return (
    <>
      {advice && (
        <Banner tone="warning">
          <span>
            <WithCode text={advice} />
          </span>
        </Banner>
      )}
      {problem && (
        <Banner tone="error">
          <span>
            The browser cannot store your work, so it will not survive a reload ({problem}). Save it, or delete
            something for good under File, Recent work.
          </span>
          <Button onClick={saving.asDocument}>Save as document</Button>
        </Banner>
      )}
      <CaptureBanner />
      <LinkBanner />
      <DeviceBanner />
      <DiskBanner />
      <OverriddenBanner />
    </>
  );
}
