import { formatShort } from "@clplay/experiment/profile";
import type { Roofline, RoofPoint } from "@/state/profile/roofline.ts";
import { numbered } from "@/ui/pieces.tsx";
import { useSize } from "@/ui/use-size.ts";

const HEIGHT = 170;
const MARGIN = { left: 40, right: 12, top: 16, bottom: 30 };
const ROLES = { earlier: "earlier runs", pinned: "pinned", shown: "this run", chosen: "this launch" };

/** Whole powers of ten around the values, and the place of a value between two pixels. */
function logScale(values: number[], from: number, to: number) {
  const logs = values.map(Math.log10);
  const [low, high] = [Math.floor(Math.min(...logs) - 0.2), Math.ceil(Math.max(...logs) + 0.2)];
  const step = Math.ceil((high - low) / 6);
  return {
    least: 10 ** low,
    most: 10 ** high,
    ticks: Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => 10 ** (low + at * step)),
    at: (value: number) => from + ((Math.log10(value) - low) / (high - low)) * (to - from),
  };
}

const tickText = (value: number) => (value < 1 ? String(Number(value.toPrecision(1))) : formatShort(value));

function Mark({ role, x, y, text }: Pick<RoofPoint, "role" | "x" | "y"> & { text?: string }) {
  const title = text && <title>{text}</title>;
  return role === "pinned" ? (
    <path className="pinned" d={`M${x} ${y - 6}l6 6l-6 6l-6 -6z`}>
      {title}
    </path>
  ) : (
    <circle className={role} cx={x} cy={y} r={role === "chosen" ? 5 : 3.5}>
      {title}
    </circle>
  );
}

function Chart({ roofline, width }: { roofline: Roofline; width: number }) {
  const { units, slope, top, double, slopeText, topText, points } = roofline;
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const ridge = top / slope;
  const x = logScale([ridge / 5, 3 * ridge, ...points.map((point) => point.x)], MARGIN.left, right);
  const y = logScale([top, top / 5, double ?? top, ...points.map((point) => point.y)], bottom, MARGIN.top);
  const start = Math.max(x.least, y.least / slope);
  const [startX, startY] = [x.at(start), y.at(start * slope)];
  const angle = (Math.atan2(y.at(top) - startY, x.at(ridge) - startX) * 180) / Math.PI;
  const inOrder = Object.keys(ROLES).flatMap((role) => points.filter((point) => point.role === role));
  const label = `Roofline: ${slopeText} and ${topText}. ${inOrder
    .toReversed()
    .map(({ text }) => text)
    .join(". ")}`;
  return (
    <svg width={width} height={HEIGHT} role="img" aria-label={label}>
      {x.ticks.map((tick) => (
        <g key={tick}>
          <line className="grid" x1={x.at(tick)} x2={x.at(tick)} y1={MARGIN.top} y2={bottom} />
          <text x={x.at(tick)} y={bottom + 13} textAnchor="middle">
            {tickText(tick)}
          </text>
        </g>
      ))}
      {y.ticks.map((tick) => (
        <g key={tick}>
          <line className="grid" x1={MARGIN.left} x2={right} y1={y.at(tick)} y2={y.at(tick)} />
          <text x={MARGIN.left - 4} y={y.at(tick) + 4} textAnchor="end">
            {tickText(tick)}
          </text>
        </g>
      ))}
      <text y={9}>{units.y}</text>
      <text x={right} y={HEIGHT - 3} textAnchor="end">
        {units.x}
      </text>
      <path className="roof" d={`M${startX} ${startY}L${x.at(ridge)} ${y.at(top)}H${right}`} />
      <text transform={`translate(${startX} ${startY}) rotate(${angle})`} x={12} y={-5}>
        {slopeText}
      </text>
      <text x={right - 2} y={y.at(top) - 4} textAnchor="end">
        {topText}
      </text>
      {double && (
        <>
          <path className="roof lower" d={`M${x.at(Math.max(x.least, double / slope))} ${y.at(double)}H${right}`} />
          <text x={right - 2} y={y.at(double) + 12} textAnchor="end">
            double
          </text>
        </>
      )}
      {numbered(inOrder).map(([at, point]) => (
        <Mark key={at} {...point} x={x.at(point.x)} y={y.at(point.y)} />
      ))}
    </svg>
  );
}

export function RooflinePlot({ roofline }: { roofline: Roofline }) {
  const [ref, { width }] = useSize();
  const roles = (Object.keys(ROLES) as RoofPoint["role"][]).filter((role) =>
    roofline.points.some((point) => point.role === role),
  );
  return (
    <div className="figure">
      <div ref={ref} className="roofline" style={{ height: HEIGHT }}>
        {width > 0 && <Chart roofline={roofline} width={width} />}
      </div>
      <div className="row legend">
        {roles.toReversed().map((role) => (
          <span key={role}>
            <svg width={14} height={14} aria-hidden="true">
              <Mark {...{ role }} x={7} y={7} />
            </svg>
            {ROLES[role]}
          </span>
        ))}
      </div>
    </div>
  );
}
