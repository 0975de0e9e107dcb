import { isLink } from "@clplay/protocol";
import { useEffect, useState } from "react";
import { usePage } from "../hooks.ts";
import { fromDrop } from "./gather.ts";

/** Opens files that are dropped, and links that are pasted, anywhere on the page. */
export function DropZone() {
  const { opener, arrival, messages } = usePage();
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    // Capturing gets there before the editor, which would insert the file's name or the link's text.
    const options = { capture: true, signal: stop.signal };
    const take = (event: Event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    const onDrag = (event: DragEvent) => {
      const { dataTransfer, type, relatedTarget } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      take(event);
      setIsOver(type === "dragleave" ? relatedTarget !== null : type !== "drop");
      if (type === "drop") messages.reporting(async () => opener.openFiles(await fromDrop(dataTransfer)))();
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, options);
    addEventListener(
      "paste",
      (event) => {
        const text = event.clipboardData?.getData("text/plain") ?? "";
        if (!isLink(text)) return;
        take(event);
        messages.reporting(arrival.openPastedLink)(text);
      },
      options,
    );
    return () => stop.abort();
  }, [opener, arrival, messages]);
  return isOver ? <div className="drop-zone">Drop sources, a folder, a document or a binary</div> : null;
}
