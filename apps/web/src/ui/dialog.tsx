import { X } from "lucide-react";
import { useId } from "react";
import { IconButton } from "./button.tsx";
import type { DialogProps } from "./context.ts";

function open(dialog: HTMLDialogElement | null) {
  const opener = document.activeElement;
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>("[data-focus]")?.focus();
  return () => {
    dialog?.close();
    if (opener instanceof HTMLElement) opener.focus();
  };
}

export function Dialog({ title, content, isLarge, onClose }: DialogProps & { onClose(): void }) {
  const titleId = useId();
  return (
    <dialog
      key={title}
      ref={open}
      className={isLarge ? "dialog large" : "dialog"}
      aria-labelledby={titleId}
      onCancel={onClose}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </div>
      {content}
    </dialog>
  );
}
