import { useCallback, useState } from "react";

/** An element's size, kept up to date. Give it the first result as its `ref`. */
export function useSize() {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    function measure({ clientWidth: width, clientHeight: height }: HTMLElement) {
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    }
    // The observer would tell only after a frame had been drawn at no size.
    measure(element);
    const observer = new ResizeObserver(() => measure(element));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}
