import type { Elements } from "@clplay/experiment/data";
import { colourRange, rangeOf, toPixels } from "@clplay/experiment/data-files";
import type { BufferInfo, Stats } from "@clplay/protocol";
import { type MouseEvent, useEffect, useRef } from "react";

/** From dark violet through teal to yellow, always growing lighter, so that it also reads without colour. */
const HEAT = [
  [45, 20, 90],
  [50, 85, 150],
  [30, 150, 140],
  [120, 205, 85],
  [250, 235, 70],
];
const NOT_A_NUMBER = [255, 60, 60];

export const heatGradient = `linear-gradient(to right, ${HEAT.map((colour) => `rgb(${colour})`)})`;

const HEAT_LEVELS = Array.from({ length: 256 }, (_, level) => {
  const place = (level / 256) * (HEAT.length - 1);
  const [from = [], to = []] = HEAT.slice(Math.floor(place));
  return from.map((channel, at) => channel + ((to[at] ?? 0) - channel) * (place % 1));
});

function toHeat(elements: Elements, slot: number, [low, high]: [number, number], pixels: Uint8ClampedArray) {
  const numbers = elements.numbers();
  const width = elements.layout.slots.length;
  for (let pixel = 0; pixel * width < numbers.length; pixel++) {
    const level = Math.floor((((numbers[pixel * width + slot] as number) - low) / (high - low)) * 255);
    pixels.set(HEAT_LEVELS[Math.max(0, Math.min(255, level))] ?? NOT_A_NUMBER, pixel * 4);
    pixels[pixel * 4 + 3] = 255;
  }
}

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
    if (heatSlot === undefined) toPixels(info, elements, colourRange(info, stats), image.data);
    else toHeat(elements, heatSlot, rangeOf(stats), image.data);
    // Many kernels leave alpha at 0, which would hide the whole picture.
    for (let at = 3; !showsAlpha && at < image.data.length; at += 4) image.data[at] = 255;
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
