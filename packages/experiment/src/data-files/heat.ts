import type { Elements } from "../data/index.ts";

/** From dark violet through teal to yellow, always growing lighter, so that it also reads without colour. */
export const HEAT = [
  [45, 20, 90],
  [50, 85, 150],
  [30, 150, 140],
  [120, 205, 85],
  [250, 235, 70],
];
/** What has no place on the scale has a colour that is not on it. */
export const OFF_SCALE = { "-inf": [0, 0, 0], inf: [255, 120, 255], nan: [255, 60, 60] };

const HEAT_LEVELS = Array.from({ length: 256 }, (_, level) => {
  const place = (level / 256) * (HEAT.length - 1);
  const [from = [], to = []] = HEAT.slice(Math.floor(place));
  return from.map((channel, at) => channel + ((to[at] ?? 0) - channel) * (place % 1));
});

function colourOf(value: number, low: number, high: number): number[] {
  if (!Number.isFinite(value)) return OFF_SCALE[Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf"];
  // Halved, since the distance between two doubles can itself be infinite.
  const level = Math.floor(((value / 2 - low / 2) / (high / 2 - low / 2)) * 255) || 0;
  return HEAT_LEVELS[Math.max(0, Math.min(255, level))] as number[];
}

export function toHeat(
  elements: Elements,
  slot: number,
  [low, high]: [number, number],
  pixels: Uint8ClampedArray | Uint16Array,
) {
  const numbers = elements.numbers();
  const width = elements.layout.slots.length;
  for (let pixel = 0; pixel * width < numbers.length; pixel++) {
    pixels.set(colourOf(numbers[pixel * width + slot] as number, low, high), pixel * 4);
    pixels[pixel * 4 + 3] = 255;
  }
}
