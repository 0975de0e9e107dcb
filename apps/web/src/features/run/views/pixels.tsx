import { Elements } from "@clplay/experiment/data";
import { makeOpaque, rangeOf, toHeat, toPixels, unpacked, whiteIn } from "@clplay/experiment/data-files";
import type { BufferInfo, Stats } from "@clplay/protocol";
import { type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";

export interface Picture {
  info: BufferInfo;
  stats: Stats;
  elements: Elements;
  width: number;
  height: number;
}

export type Pixel = [x: number, y: number];

interface PixelsProps {
  label: string;
  picture: Picture;
  /** Which part of each element a heat map shows. Without it, the elements are colours. */
  heatSlot?: number;
  showsAlpha?: boolean;
  pointed?: Pixel;
  /** Where the keyboard starts to point. */
  start?: Pixel;
  onPoint?(pixel?: Pixel): void;
  onChoose?(pixel: Pixel): void;
}

const ARROWS: Record<string, Pixel> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function Pixels({
  label,
  picture,
  heatSlot,
  showsAlpha,
  pointed,
  start = [0, 0],
  onPoint,
  onChoose,
}: PixelsProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = picture;
  useEffect(() => {
    const { info, stats, elements } = picture;
    const image = new ImageData(picture.width, picture.height);
    const colours = unpacked(info);
    if (heatSlot === undefined)
      toPixels(colours, new Elements(colours.layout, elements.bytes), whiteIn(colours, stats), image.data);
    else toHeat(elements, heatSlot, rangeOf(stats), image.data);
    // Many kernels leave alpha at 0, which would hide the whole picture.
    if (!showsAlpha) makeOpaque(image.data);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [picture, heatSlot, showsAlpha]);

  function pixelAt({ currentTarget, nativeEvent }: MouseEvent<HTMLCanvasElement>): Pixel | undefined {
    const scale = Math.min(currentTarget.clientWidth / width, currentTarget.clientHeight / height);
    const x = Math.floor((nativeEvent.offsetX - currentTarget.clientWidth / 2) / scale + width / 2);
    const y = Math.floor((nativeEvent.offsetY - currentTarget.clientHeight / 2) / scale + height / 2);
    return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : undefined;
  }
  function onKeyDown(event: KeyboardEvent) {
    const [[x, y], [right, down] = []] = [pointed ?? start, ARROWS[event.key]];
    const moved = (at: number, by: number, length: number) =>
      Math.max(0, Math.min(length - 1, at + by * (event.shiftKey ? 10 : 1)));
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) onChoose?.([x, y]);
    if (right === undefined || down === undefined) return;
    event.preventDefault();
    onPoint?.([moved(x, right, width), moved(y, down, height)]);
  }
  const choosing = onChoose && {
    tabIndex: 0,
    "aria-description": "The arrow keys point at a pixel. Enter or a click traces the work-item that wrote it.",
    onKeyDown,
    onFocus: () => onPoint?.(pointed ?? start),
    onMouseMove: (event: MouseEvent<HTMLCanvasElement>) => onPoint?.(pixelAt(event)),
    onMouseLeave: () => onPoint?.(),
    onClick(event: MouseEvent<HTMLCanvasElement>) {
      const pixel = pixelAt(event);
      if (pixel) onChoose(pixel);
    },
  };
  return (
    <div className="picture">
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        width={width}
        height={height}
        className={Math.max(width, height) <= 256 ? "coarse" : undefined}
        {...choosing}
      />
      {pointed && (
        <svg className="pointed" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          {["edge", "line"].map((part) => (
            <rect key={part} x={pointed[0]} y={pointed[1]} width={1} height={1} />
          ))}
        </svg>
      )}
    </div>
  );
}
