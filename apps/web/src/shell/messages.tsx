import { X } from "lucide-react";
import { usePage, useSlice } from "@/features/hooks.ts";
import type { Notice } from "@/state/messages.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { Dialog } from "@/ui/dialog.tsx";
import { numbered, Scroller, WithCode } from "@/ui/pieces.tsx";

const Items = ({ items }: { items: string[] }) => (
  <ul className="items">
    {numbered(items).map(([at, item]) => (
      <li key={at}>
        <WithCode text={item} />
      </li>
    ))}
  </ul>
);

export function Notices() {
  const notices = useSlice("messages", (state) => state.notices);
  const { dismiss } = usePage().messages;
  function act(notice: Notice) {
    dismiss(notice);
    return notice.action?.run();
  }
  return (
    <div className="notices" aria-live="polite">
      {notices.map((notice) => (
        <div
          key={notice.text}
          className={`notice ${notice.tone ?? "info"}`}
          role={notice.tone === "error" ? "alert" : undefined}
        >
          <div>
            <WithCode text={notice.text} />
            {notice.items && (
              <Scroller label="Details">
                <Items items={notice.items} />
              </Scroller>
            )}
          </div>
          {notice.action && <Button onClick={() => act(notice)}>{notice.action.label}</Button>}
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}

/** The first choice is the safe one, and has the focus. */
export function QuestionDialog() {
  const question = useSlice("messages", (state) => state.question);
  if (!question) return null;
  const { title, body, items, choices, answer } = question;
  const content = (
    <>
      <div className="dialog-body">
        {items ? <p>{body}</p> : body}
        {items && <Items items={items} />}
      </div>
      <div className="dialog-actions">
        {choices.map((choice, at) => (
          <Button key={choice} data-focus={at === 0 || undefined} onClick={() => answer(choice)}>
            {choice}
          </Button>
        ))}
      </div>
    </>
  );
  return <Dialog title={title} content={content} onClose={() => answer()} />;
}
