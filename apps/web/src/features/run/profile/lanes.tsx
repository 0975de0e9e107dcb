import { describeLanes, formatCount, unitsOf } from "@clplay/experiment/profile";
import type { AccessProfile, LaneModel, ProfiledLaunch } from "@clplay/protocol";
import { useState } from "react";
import { Select } from "@/ui/fields.tsx";
import { numbered, plural } from "@/ui/pieces.tsx";

const WIDTH = 384;
const [LANES_Y, MEMORY_Y, BOX] = [14, 62, 10];
/** In a row of sectors, a jump over others takes this part of one's width. */
const GAP = 0.35;

interface Drawing {
  /** The sectors or the banks. */
  boxes: { x: number; width: number }[];
  /** Where each lane's bytes are. */
  marks: { lane: number; x: number; y: number; width: number; height: number }[];
  caption: string;
}

const requestOf = ({ example: { bytes, offsets } }: AccessProfile) => ({
  bytes,
  lanes: offsets.flatMap((address, lane) => (address === null ? [] : { lane, address })),
});

function sectorsOf(access: AccessProfile, { sectorBytes }: LaneModel): Drawing {
  const { bytes, lanes } = requestOf(access);
  const sectors = [...new Set(unitsOf({ bytes, lanes }, sectorBytes))].sort((a, b) => a - b);
  const places = new Map<number, number>();
  let end = 0;
  for (const [at, sector] of sectors.entries()) {
    places.set(sector, at > 0 && sectors[at - 1] !== sector - 1 ? end + GAP : end);
    end = (places.get(sector) ?? 0) + 1;
  }
  const width = WIDTH / Math.max(end, 4);
  const xOf = (address: number) =>
    width * ((places.get(Math.floor(address / sectorBytes)) ?? 0) + (address % sectorBytes) / sectorBytes);
  return {
    boxes: [...places.values()].map((place) => ({ x: place * width, width })),
    marks: lanes.map(({ lane, address }) => ({
      lane,
      x: xOf(address),
      y: MEMORY_Y,
      width: (width * bytes) / sectorBytes,
      height: BOX,
    })),
    caption: `${plural(sectors.length, "sector")} of ${sectorBytes} bytes, with the bytes that are used`,
  };
}

function banksOf(access: AccessProfile, { banks, bankBytes }: LaneModel): Drawing {
  const { bytes, lanes } = requestOf(access);
  const words = [...new Set(unitsOf({ bytes, lanes }, bankBytes))].sort((a, b) => a - b);
  const depthOf = (word: number) => words.filter((other) => other % banks === word % banks && other < word).length;
  const deepest = 1 + Math.max(...words.map(depthOf));
  const [width, height] = [WIDTH / banks, Math.min(BOX, (5 * BOX) / deepest)];
  return {
    boxes: Array.from({ length: banks }, (_, bank) => ({ x: bank * width, width })),
    marks: lanes.flatMap((own) =>
      unitsOf({ bytes, lanes: [own] }, bankBytes).map((word) => ({
        lane: own.lane,
        x: (word % banks) * width,
        y: MEMORY_Y + height * depthOf(word),
        width,
        height,
      })),
    ),
    caption: `${banks} banks; the fullest has ${plural(deepest, "word")} to give`,
  };
}

function LanePicture({ access, model }: { access: AccessProfile; model: LaneModel }) {
  const { boxes, marks, caption } = (access.space === "global" ? sectorsOf : banksOf)(access, model);
  const { offsets } = access.example;
  const step = WIDTH / offsets.length;
  const bottom = Math.max(MEMORY_Y + BOX, ...marks.map(({ y, height }) => y + height));
  return (
    <svg
      className="lanes"
      viewBox={`-1 0 ${WIDTH + 2} ${bottom + 16}`}
      role="img"
      aria-label={`Lanes of ${access.text}: ${caption}`}
    >
      <text y={10}>{offsets.length} lanes, in a typical request</text>
      {numbered(offsets).map(([lane, offset]) => (
        <rect
          key={lane}
          className={offset === null ? "box" : "used"}
          x={lane * step}
          y={LANES_Y}
          width={step}
          height={BOX}
        >
          <title>{`Lane ${lane}: ${offset === null ? "idle" : `${formatCount(offset)} bytes in`}`}</title>
        </rect>
      ))}
      {numbered(marks).map(([at, { lane, ...mark }]) => (
        <g key={at}>
          <line x1={(lane + 0.5) * step} y1={LANES_Y + BOX} x2={mark.x + mark.width / 2} y2={MEMORY_Y} />
          <rect className="used" {...mark} strokeOpacity={mark.width > 4 ? 1 : 0} />
        </g>
      ))}
      {boxes.map((box) => (
        <rect key={box.x} className="box" {...box} y={MEMORY_Y} height={BOX} />
      ))}
      <text y={bottom + 13}>{caption}</text>
    </svg>
  );
}

/** What an access takes beyond the least. */
const excessOf = ({ requests, sectorsPerRequest = 0, leastSectors = 0, bankWays = 1 }: AccessProfile) =>
  requests * (sectorsPerRequest - leastSectors + bankWays - 1 + 0.001);

export function Lanes({ launch, model }: { launch: ProfiledLaunch; model: LaneModel }) {
  const accesses = launch.lines.flatMap(({ line, accesses }) => accesses.map((access) => ({ ...access, line })));
  const [chosen, choose] = useState(() => accesses.map(excessOf).indexOf(Math.max(...accesses.map(excessOf))));
  const access = accesses[chosen];
  if (!access) return null;
  return (
    <div className="figure">
      <div className="row">
        <Select
          label="Access to draw"
          value={String(chosen)}
          options={accesses.map(({ line, text }, at) => [String(at), `Line ${line}: ${text}`] as const)}
          onChange={(at) => choose(Number(at))}
        />
        <span className="muted nowrap">{describeLanes(access, model).join(", ")}</span>
      </div>
      <LanePicture access={access} model={model} />
    </div>
  );
}
