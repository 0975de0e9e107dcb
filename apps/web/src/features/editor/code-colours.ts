import type { MachineCode } from "@clplay/protocol";
import type { Store } from "@/state/store.ts";
import { linkLines, tintOf } from "@/ui/code/linked-lines.ts";
import type { monaco } from "@/ui/code/monaco.ts";

/** While machine code is on show, gives each line that has some its colour, and lights the one that is pointed at. */
export function showCodeColours(editor: monaco.editor.IStandaloneCodeEditor, file: string, store: Store): () => void {
  const { machineCode, litLine, overlay, preferences, program } = store;
  let known: { code?: MachineCode; lines: Set<number | undefined> } = { lines: new Set() };

  function shown() {
    const { shown, showsBytes, failure } = machineCode.get();
    return preferences.get().buildTab === "Binary" && !showsBytes && !failure ? shown : undefined;
  }

  const link = linkLines(editor, {
    classes() {
      const { code, revision } = shown() ?? {};
      // Until an edit's code comes, the colours move along with the text.
      if (code && revision !== program.revision()) return undefined;
      if (code !== known.code)
        known = { code, lines: new Set(code?.lines.flatMap((line) => (line.file === file ? line.line : []))) };
      const { place } = litLine.get();
      return (line) => {
        const isLit = place?.file === file && place.line === line;
        return known.lines.has(line) && (isLit || !overlay.get().shown) ? tintOf(line, isLit) : undefined;
      };
    },
    onPoint(line) {
      const place = line && shown()?.revision === program.revision() ? { file, line } : undefined;
      const before = litLine.get().place;
      if (place?.line !== before?.line || place?.file !== before?.file) litLine.set({ place, from: "source" });
    },
  });
  const stops = [
    ...[machineCode, litLine, overlay, preferences].map((source) => source.subscribe(link.paint)),
    litLine.subscribe(({ place, from }) => {
      if (from === "code" && place?.file === file) editor.revealLineInCenterIfOutsideViewport(place.line);
    }),
    link.dispose,
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
