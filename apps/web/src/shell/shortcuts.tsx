import { TRACE_KEYS } from "@/features/editor/trace.ts";
import { pickToOpen } from "@/features/files/gather.ts";
import type { Store } from "@/state/store.ts";
import { keyOf } from "@/ui/keys.ts";
import { Scroller, Table } from "@/ui/pieces.tsx";

const IS_MAC = navigator.platform.startsWith("Mac");
export const MODIFIER = IS_MAC ? "Cmd" : "Ctrl";

/** Each is pressed with Ctrl or Cmd. */
const OWN: [keys: string, title: string, action: (store: Store) => unknown][] = [
  ["Enter", "Build", ({ builds }) => builds.buildNow()],
  ["Shift+Enter", "Run", ({ runs }) => runs.run()],
  ["Alt+Enter", "Check", ({ runs }) => runs.run(true)],
  [".", "Cancel", ({ jobs }) => jobs.cancelAll()],
  ["S", "Save", ({ saving }) => saving.save()],
  ["O", "Open files", ({ opener }) => pickToOpen().then(opener.openFiles)],
];

const IN_EDITOR = [
  ["Ctrl+Space", "Suggest; Tab takes a suggestion"],
  [`${MODIFIER}+Shift+Space`, "Show a function's parameters"],
  ["F12", "Go to the definition"],
  [`${MODIFIER}+Shift+O`, "Outline: go to a kernel, function or type"],
  ["F8", "Go to the next problem"],
  [/Linux/.test(navigator.platform) ? "Ctrl+Shift+I" : "Shift+Alt+F", "Format the file"],
  [`${MODIFIER}+/`, "Comment out"],
  [IS_MAC ? "Ctrl+Shift+M" : "Ctrl+M", "Let Tab leave the editor"],
  ["F1", "All of the editor's commands"],
];

const IN_TRACE = Object.entries(TRACE_KEYS).map(([title, [keys]]) => [keys, `Trace: ${title.toLowerCase()}`]);

export function startShortcuts(store: Store): void {
  const onKey = (event: KeyboardEvent) => {
    const keys = `${event.shiftKey ? "Shift+" : ""}${event.altKey ? "Alt+" : ""}${keyOf(event)}`;
    const action =
      (event.ctrlKey || event.metaKey) && !document.querySelector("dialog") && OWN.find(([own]) => own === keys)?.[2];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // A field takes effect when it is left, and the action must see what was typed in it.
    if (event.target instanceof HTMLInputElement) {
      event.target.blur();
      event.target.focus();
    }
    store.messages.reporting(action)(store);
  };
  addEventListener("keydown", onKey, { capture: true });
}

export const shortcutsDialog = {
  title: "Keyboard shortcuts",
  content: (
    <Scroller label="Shortcuts" className="dialog-body">
      <Table label="Keys" headings={["Keys", "Action"]}>
        {[...OWN.map(([keys, title]) => [`${MODIFIER}+${keys}`, title]), ...IN_EDITOR, ...IN_TRACE].map(
          ([keys, title]) => (
            <tr key={keys}>
              <td>
                <kbd>{keys}</kbd>
              </td>
              <td>{title}</td>
            </tr>
          ),
        )}
      </Table>
    </Scroller>
  ),
};
