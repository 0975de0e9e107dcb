import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useSize } from "./use-size.ts";

const ROW_HEIGHT = 20;
/** Browsers stop laying out somewhere above this, which is far short of 16 million rows. */
const MOST_PIXELS = 4_000_000;

interface VirtualRowsProps {
  label: string;
  count: number;
  /** Scrolls there each time that it changes. */
  jumpTo?: { row: number };
  children(first: number, count: number): ReactNode;
}

/** Draws only the rows in view, below one heading row. In a very long list, the wheel and the keys still move by rows. */
export function VirtualRows({ label, count, jumpTo, children }: VirtualRowsProps) {
  const [sizeRef, { height }] = useSize();
  const scroller = useRef<HTMLElement>(null);
  const placedAt = useRef(0);
  const [top, setTop] = useState(0);
  const visible = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
  const lastTop = Math.max(0, count - visible);
  const range = Math.min(lastTop * ROW_HEIGHT, MOST_PIXELS);

  function moveTo(row: number) {
    const clamped = Math.max(0, Math.min(lastTop, row));
    setTop(clamped);
    scroller.current?.scrollTo({ top: lastTop > 0 ? (clamped / lastTop) * range : 0 });
    placedAt.current = scroller.current?.scrollTop ?? 0;
  }

  const jump = useEffectEvent(moveTo);
  useEffect(() => jumpTo && jump(jumpTo.row), [jumpTo]);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (range < MOST_PIXELS || event.deltaY === 0) return;
    event.preventDefault();
    moveTo(top + event.deltaY / ROW_HEIGHT);
  });
  useEffect(() => {
    const stop = new AbortController();
    scroller.current?.addEventListener("wheel", (event) => onWheel(event), { passive: false, signal: stop.signal });
    return () => stop.abort();
  }, []);

  const keySteps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: visible,
    PageUp: -visible,
    End: count,
    Home: -count,
  };
  const first = Math.min(lastTop, Math.round(top));
  return (
    <div className="virtual" ref={sizeRef}>
      <section
        ref={scroller}
        className="scroller"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop } }) => {
          if (scrollTop !== placedAt.current) setTop(range > 0 ? (scrollTop / range) * lastTop : 0);
          placedAt.current = scrollTop;
        }}
        onKeyDown={(event) => {
          const step = keySteps[event.key];
          if (step === undefined) return;
          event.preventDefault();
          moveTo(first + step);
        }}
      >
        <div style={{ height: range + height }}>
          <div className="virtual-window">{children(first, Math.min(visible, count - first))}</div>
        </div>
      </section>
    </div>
  );
}
