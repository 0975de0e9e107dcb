import { HEAT, OFF_SCALE, rangeOf } from "@clplay/experiment/data-files";
import type { Stats } from "@clplay/protocol";

const GRADIENT = `linear-gradient(to right, ${HEAT.map((colour) => `rgb(${colour})`)})`;

export function HeatScale({ stats }: { stats: Stats }) {
  const [low, high] = rangeOf(stats).map((value) => Number(value.toPrecision(4)));
  const present = [stats.min, stats.max, stats.nans > 0 && "nan"];
  return (
    <span className="scale">
      {low}
      <i style={{ background: GRADIENT }} />
      {high}
      {Object.entries(OFF_SCALE)
        .filter(([name]) => present.includes(name))
        .map(([name, colour]) => (
          <span key={name}>
            <i style={{ background: `rgb(${colour})` }} /> {name}
          </span>
        ))}
    </span>
  );
}
