import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { create } from "zustand";
import { Button, IconButton } from "./button.tsx";

interface Shown {
  title: string;
  content: ReactNode;
  isLarge?: boolean;
  onClose?(): void;
}

const useDialog = create<{ shown?: Shown }>(() => ({}));

export function closeDialog(): void {
  useDialog.getState().shown?.onClose?.();
  useDialog.setState({ shown: undefined });
}

export function showDialog(shown: Shown): void {
  closeDialog();
  useDialog.setState({ shown });
}

/** Resolves with the choice, or with nothing if the dialog is closed. The first choice is the safe one, and has the focus. */
export function ask<Choice extends string>(
  title: string,
  body: ReactNode,
  choices: Choice[],
): Promise<Choice | undefined> {
  return new Promise((resolve) => {
    const choose = (choice: Choice) => {
      resolve(choice);
      closeDialog();
    };
    const content = (
      <>
        <div className="dialog-body">{body}</div>
        <div className="dialog-actions">
          {choices.map((choice, at) => (
            <Button key={choice} data-focus={at === 0 || undefined} onClick={() => choose(choice)}>
              {choice}
            </Button>
          ))}
        </div>
      </>
    );
    showDialog({ title, content, onClose: () => resolve(undefined) });
  });
}

function open(dialog: HTMLDialogElement | null) {
  const opener = document.activeElement;
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>("[data-focus]")?.focus();
  return () => {
    dialog?.close();
    if (opener instanceof HTMLElement) opener.focus();
  };
}

export function DialogHost() {
  const { shown } = useDialog();
  const titleId = useId();
  if (!shown) return null;
  return (
    <dialog
      key={shown.title}
      ref={open}
      className={shown.isLarge ? "dialog large" : "dialog"}
      aria-labelledby={titleId}
      onCancel={closeDialog}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{shown.title}</h2>
        <IconButton label="Close" icon={X} onClick={closeDialog} />
      </div>
      {shown.content}
    </dialog>
  );
}
