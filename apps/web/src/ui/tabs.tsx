import type { KeyboardEvent, ReactNode, WheelEvent } from "react";

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; content?: ReactNode; title?: string; description?: string }[];
  selected: Id | undefined;
  onSelect(id: Id): void;
  look?: "line" | "chips" | "files";
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Most mice have no wheel for that. */
const scrollSideways = ({ currentTarget, deltaY }: WheelEvent) => currentTarget.scrollBy(deltaY, 0);

/** One stop for the Tab key; the arrow keys move within it. */
export function Tabs<Id extends string>({ label, tabs, selected, onSelect, look = "line" }: TabsProps<Id>) {
  function move(event: KeyboardEvent<HTMLElement>, from: number) {
    const step = STEPS[event.key];
    const to = (from + (step ?? 0) + tabs.length) % tabs.length;
    const next = tabs[to];
    if (!step || !next) return;
    onSelect(next.id);
    event.currentTarget.parentElement?.querySelectorAll("button")[to]?.focus();
  }
  return (
    <div className={`tabs ${look}`} role="tablist" aria-label={label} onWheel={scrollSideways}>
      {tabs.map(({ id, content = id, title, description }, at) => (
        <button
          key={id}
          type="button"
          role="tab"
          title={title}
          aria-description={description}
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
          onKeyDown={(event) => move(event, at)}
        >
          {content}
        </button>
      ))}
    </div>
  );
}
