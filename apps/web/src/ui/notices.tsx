import { isErrorOf, messageOf } from "@clplay/protocol";
import { X } from "lucide-react";
import { create } from "zustand";
import { Button, IconButton } from "./button.tsx";

interface Notice {
  text: string;
  tone?: "info" | "warning" | "error";
  action?: { label: string; run(): unknown };
}

const INFO_MS = 6000;
const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

const dismiss = (notice: Notice) =>
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));

/** Plain news leaves by itself. Anything else stays until the user, or the returned function, dismisses it. */
export function notify(text: string, more: Omit<Notice, "text"> = {}): () => void {
  const notice = { text, ...more };
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((other) => other.text !== text).slice(-3), notice],
  }));
  if (!more.tone && !more.action) setTimeout(() => dismiss(notice), INFO_MS);
  return () => dismiss(notice);
}

export function report(error: unknown): undefined {
  if (!isErrorOf(error, "cancelled", "stale")) notify(messageOf(error), { tone: "error" });
}

/** Makes an action tell the user why it failed. */
export const reporting =
  <Args extends unknown[]>(action: (...args: Args) => unknown) =>
  async (...args: Args): Promise<void> => {
    try {
      await action(...args);
    } catch (error) {
      report(error);
    }
  };

const act = reporting((notice: Notice) => {
  dismiss(notice);
  return notice.action?.run();
});

export function Notices() {
  const { notices } = useNotices();
  return (
    <div className="notices" aria-live="polite">
      {notices.map((notice) => (
        <div
          key={notice.text}
          className={`notice ${notice.tone ?? "info"}`}
          role={notice.tone === "error" ? "alert" : undefined}
        >
          <span>{notice.text}</span>
          {notice.action && <Button onClick={() => act(notice)}>{notice.action.label}</Button>}
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
