import { RotateCcw } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { IconButton } from "@/ui/button.tsx";
import { Select, TextField } from "@/ui/fields.tsx";
import { usePage } from "../hooks.ts";

const PROPOSED = "Proposed";

interface SettingProps {
  label: string;
  caption?: string;
  wide?: boolean;
  /** Given where the user has set it. */
  onReset?(): void;
}

/** A control with its caption. What is only proposed looks so, and what is set can be reset. */
function Setting({ label, caption, wide, onReset, children }: SettingProps & { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const classes = ["setting", caption ? "captioned" : "bare", wide && "wide", !onReset && "proposed"];
  function reset() {
    // The button is about to go, and the keyboard's place would go with it.
    box.current?.querySelector<HTMLElement>("input, select")?.focus();
    onReset?.();
  }
  return (
    <div ref={box} className={classes.filter(Boolean).join(" ")}>
      {caption && <span aria-hidden>{caption}</span>}
      {children}
      {onReset && <IconButton label={`Reset ${label}`} icon={RotateCcw} onClick={reset} />}
    </div>
  );
}

/** Nothing runs while it shows a text that was refused. */
export function ArgumentField(props: ComponentProps<typeof TextField>) {
  const { refusals } = usePage().program;
  const id = useId();
  useEffect(() => () => void refusals.delete(id), [refusals, id]);
  const note = (reason?: string) =>
    reason ? refusals.set(id, `Nothing was run. ${props.label}: ${reason}`) : refusals.delete(id);
  return <TextField {...props} onRefusal={note} />;
}

interface TextSettingProps extends Omit<SettingProps, "onReset"> {
  own?: string;
  proposed?: string;
  placeholder?: string;
  title?: string;
  /** Gets no text for a reset, or for a field that was emptied. May throw, to refuse the text. */
  onChange(text?: string): void;
}

export function TextSetting({ own, proposed = "", placeholder, title, onChange, ...setting }: TextSettingProps) {
  const isProposed = own === undefined;
  return (
    <Setting {...setting} onReset={isProposed ? undefined : () => onChange()}>
      <ArgumentField
        label={setting.label}
        value={own ?? proposed}
        isProposed={isProposed}
        placeholder={placeholder}
        title={title}
        aria-description={isProposed && proposed ? PROPOSED : undefined}
        onCommit={(text) => (text || !isProposed) && onChange(text || undefined)}
      />
    </Setting>
  );
}

interface ChoiceSettingProps<Value extends string> extends Omit<SettingProps, "onReset"> {
  own?: Value;
  proposed: Value;
  options: readonly (Value | readonly [value: Value, text: string])[];
  /** Gets no value for a reset. */
  onChange(value?: Value): unknown;
}

export function ChoiceSetting<Value extends string>(props: ChoiceSettingProps<Value>) {
  const { own, proposed, options, onChange, ...setting } = props;
  return (
    <Setting {...setting} onReset={own === undefined ? undefined : () => onChange()}>
      <Select<Value>
        label={setting.label}
        description={own === undefined ? PROPOSED : undefined}
        value={own ?? proposed}
        options={options}
        onChange={onChange}
      />
    </Setting>
  );
}
