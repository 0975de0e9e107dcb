import { useShallow } from "zustand/react/shallow";
import { describeFiles } from "@/state/portable.ts";
import { Button } from "@/ui/button.tsx";
import { Banner } from "@/ui/pieces.tsx";
import { useDocument, useDraft, usePage } from "../hooks.ts";

export function LinkBanner() {
  const { arrival } = usePage();
  const isWaiting = useDraft((draft) => draft.consent === "none");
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
      <Button onClick={arrival.backToOwnDraft}>Back to my work</Button>
    </Banner>
  );
}
