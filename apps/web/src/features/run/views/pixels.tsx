import { Elements } from "@clplay/experiment/data";
import { HEAT, makeOpaque, rangeOf, toHeat, toPixels, unpacked, whiteIn } from "@clplay/experiment/data-files";
import type { BufferInfo, Stats } from "@clplay/protocol";
import { type MouseEvent, useEffect, useRef } from "react";

export const heatGradient = `linear-gradient(to right, ${HEAT.map((colour) => `rgb(${colour})`)})`;

export interface Picture {
  info: BufferInfo;
  stats: Stats;
  elements: Elements;
  width: number;
  height: number;
}

interface PixelsProps {
  label: string;
  picture: Picture;
  /** Which part of each element a heat map shows. Without it, the elements are colours. */
  heatSlot?: number;
  showsAlpha?: boolean;
  onPoint?(pixel?: [x: number, y: number]): void;
}

export function Pixels({ label, picture, heatSlot, showsAlpha, onPoint }: PixelsProps) {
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

  function point({ currentTarget, nativeEvent }: MouseEvent<HTMLCanvasElement>) {
    const scale = Math.min(currentTarget.clientWidth / width, currentTarget.clientHeight / height);
    const x = Math.floor((nativeEvent.offsetX - currentTarget.clientWidth / 2) / scale + width / 2);
    const y = Math.floor((nativeEvent.offsetY - currentTarget.clientHeight / 2) / scale + height / 2);
    onPoint?.(x >= 0 && x < width && y >= 0 && y < height ? [x, y] : undefined);
  }
  return (
    <div className="picture">
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        width={width}
        height={height}
        className={Math.max(width, height) <= 256 ? "coarse" : undefined}
        onMouseMove={point}
        onMouseLeave={() => onPoint?.()}
      />
    </div>
  );
}
