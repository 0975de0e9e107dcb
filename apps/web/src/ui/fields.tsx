import { messageOf } from "@clplay/protocol";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { useUi } from "./context.ts";
import { WithCode } from "./pieces.tsx";

type TextFieldProps = Omit<ComponentProps<"input">, "value"> & {
  label: string;
  value: string;
  /** Typing the very text that is shown then counts as a change. */
  isProposed?: boolean;
  /** May throw, to refuse the text. */
  onCommit(text: string): void;
  /** Is told why a text was refused and, with no reason, when that text has gone. */
  onRefusal?(reason?: string): void;
};

/** Takes effect on Enter or on leaving it, since half-typed text is seldom valid. A refused text stays, with the reason. */
export function TextField({ label, value, isProposed, onCommit, onRefusal, className = "", ...rest }: TextFieldProps) {
  const [draft, setDraft] = useState<{ text: string; error?: string }>();
  function settle(refused?: { text: string; error: string }) {
    setDraft(refused);
    onRefusal?.(refused?.error);
  }
  function commit() {
    try {
      if (draft && (isProposed || draft.text !== value)) onCommit(draft.text.trim());
      settle();
    } catch (error) {
      settle({ text: draft?.text ?? "", error: messageOf(error) });
    }
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") commit();
    else if (event.key === "Escape") settle();
    // While there is typing to undo, Ctrl+Z is the field's own.
    else if (draft && draft.text !== value) event.stopPropagation();
  }
  return (
    <span className={`text-field ${className}`}>
      <input
        className="input mono"
        aria-label={label}
        aria-invalid={draft?.error !== undefined}
        spellCheck={false}
        autoComplete="off"
        value={draft?.text ?? value}
        onChange={(event) => setDraft({ text: event.target.value })}
        onBlur={commit}
        onKeyDown={onKeyDown}
        {...rest}
      />
      {draft?.error && (
        <span role="alert">
          <WithCode text={draft.error} />
        </span>
      )}
    </span>
  );
}

interface SelectProps<Value extends string> {
  label: string;
  description?: string;
  value: Value;
  options: readonly (Value | readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, description, value, options, onChange }: SelectProps<Value>) {
  const { reporting } = useUi();
  const pairs = options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));
  return (
    <select
      className="input"
      aria-label={label}
      aria-description={description}
      value={value}
      onChange={(event) => reporting(onChange)(event.target.value as Value)}
    >
      {[...pairs, ...(pairs.some(([known]) => known === value) ? [] : [[value, value]])].map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({
  checked,
  onChange,
  children,
  title,
}: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
  title?: string;
}) {
  return (
    <label className="checkbox" title={title}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}

/** A caption above a control that has its own accessible name. */
export const Captioned = ({ caption, wide, children }: { caption: string; wide?: boolean; children: ReactNode }) => (
  <div className={wide ? "captioned wide" : "captioned"}>
    <span aria-hidden>{caption}</span>
    {children}
  </div>
);
