import { risksOf } from "@clplay/source/trust";
import { useShallow } from "zustand/react/shallow";
import { Button } from "@/ui/button.tsx";
import { ask } from "@/ui/dialog.tsx";
import { notify, reporting } from "@/ui/notices.tsx";
import { Banner } from "@/ui/pieces.tsx";
import { latestOwnWork } from "../work/arrive.ts";
import { openWork } from "../work/autosave.ts";
import { currentWork, updateWork, useDocument, useWork } from "../work/store.ts";
import { describeFiles } from "./portable.ts";

/** Call it for a press of Build or Run. False if the user thinks better of it. */
export async function consentTo(action: "build" | "run"): Promise<boolean> {
  const { id, consent, document } = currentWork();
  if (consent === undefined || consent === "run" || consent === action) return true;
  const risks = consent === "none" ? risksOf(document) : [];
  if (risks.length > 0) {
    const body = (
      <>
        <p>It can do more than compile its own text, with your rights on this machine:</p>
        <ul className="risks">
          {[...new Set(risks)].map((risk) => (
            <li key={risk}>{risk}</li>
          ))}
        </ul>
      </>
    );
    if ((await ask("Do you trust this document?", body, ["No", "Trust it"])) !== "Trust it" || currentWork().id !== id)
      return false;
  }
  updateWork({ consent: action });
  return true;
}

const backToOwnWork = reporting(async () => {
  const work = await latestOwnWork();
  if (work && work.id !== currentWork().id) await openWork({ ...work, link: undefined });
  else notify("Your other documents are under File, Recent work.");
});

export function LinkBanner() {
  const isWaiting = useWork(({ work }) => work.consent === "none");
  const [defines, platformOptions] = useDocument(
    useShallow((document) => [document.defines, document.platformOptions] as const),
  );
  const others = useDocument(({ files, main }) =>
    isWaiting ? describeFiles(Object.keys(files).filter((name) => name !== main)) : "",
  );
  if (!isWaiting) return null;
  const extras = [
    ...Object.entries(defines ?? {}).map(([name, value]) => `-D ${name}=${value}`),
    ...Object.entries(platformOptions ?? {}).map(([platform, options]) => `${options} (on ${platform})`),
  ];
  return (
    <Banner>
      <span>
        This document came from a link or a file. Nothing is compiled until you press Build or Run, and a kernel on a
        CPU runs with your rights.
        {extras.length > 0 && (
          <>
            {" "}
            It also sets <code>{extras.join("  ")}</code>.
          </>
        )}
        {others && <> It also holds {others}.</>}
      </span>
      <Button onClick={backToOwnWork}>Back to my work</Button>
    </Banner>
  );
}
