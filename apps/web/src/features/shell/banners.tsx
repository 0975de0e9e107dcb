import { type ConnectionStatus, useConnection } from "@/agent/connection.ts";
import { Button } from "@/ui/button.tsx";
import { reporting } from "@/ui/notices.tsx";
import { Banner, WithCode } from "@/ui/pieces.tsx";
import { DeviceBanner } from "../devices/select.tsx";
import { DiskBanner } from "../disk/banner.tsx";
import { saveAsDocument } from "../files/save.ts";
import { LinkBanner } from "../share/consent.tsx";
import { useAutosave } from "../work/autosave.ts";

const ADVICE: Partial<Record<ConnectionStatus, string>> = {
  gone: "The agent is gone. You can go on editing: the page reconnects by itself once `clplay` runs again.",
  noToken:
    "This browser does not have your token yet. Run `clplay` in a terminal, and open the address that it prints once.",
  wrongToken:
    "The agent on this port does not know this browser's token. Run `clplay` in a terminal, and open the address that it prints.",
  outdated: "The agent is another version than this page. Reload the page.",
};

export function Banners() {
  const advice = ADVICE[useConnection(({ status }) => status)];
  const { problem } = useAutosave();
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
            something under File, Recent work.
          </span>
          <Button onClick={reporting(saveAsDocument)}>Save as document</Button>
        </Banner>
      )}
      <LinkBanner />
      <DeviceBanner />
      <DiskBanner />
    </>
  );
}
