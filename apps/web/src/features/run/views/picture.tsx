import { formatScalar } from "@clplay/experiment/data";
import { gridOf, unpacked } from "@clplay/experiment/data-files";
import { useState } from "react";
import type { Queries, RunBuffer } from "@/state/queries.ts";
import { Checkbox, Select } from "@/ui/fields.tsx";
import { Failure, numbered } from "@/ui/pieces.tsx";
import { useQuery } from "../../hooks.ts";
import { HeatScale } from "./heat-scale.tsx";
import { type Picture, type Pixel, Pixels } from "./pixels.tsx";
import { useLook } from "./use-look.ts";
import { useTraceOf } from "./use-trace.ts";

const MOST_SIDE = 1024;
const MOST_BYTES = 16 * 2 ** 20;

/** One slice, thinned out to what a screen can show. */
async function fetchPicture(
  queries: Queries,
  source: RunBuffer,
  slice: number,
  signal: AbortSignal,
): Promise<Picture & { step: number }> {
  const { buffer } = source;
  const [fullWidth, rows] = gridOf(buffer);
  const fullHeight = buffer.shape?.length === 3 ? (buffer.shape[1] ?? 1) : rows;
  const step = Math.ceil(
    Math.max(
      fullWidth / MOST_SIDE,
      fullHeight / MOST_SIDE,
      Math.sqrt((fullWidth * fullHeight * buffer.layout.size) / MOST_BYTES),
    ),
  );
  const first = slice * fullWidth * fullHeight;
  const width = Math.ceil(fullWidth / step);
  const height = step === 1 ? fullHeight : Math.ceil(Math.min(fullHeight, Math.floor(buffer.count / fullWidth)) / step);
  const region =
    step === 1
      ? { first, count: Math.min(width * height, buffer.count - first) }
      : { first, count: width, step, rows: height, rowStep: fullWidth * step };
  return {
    info: buffer,
    stats: buffer.stats,
    elements: await queries.elements(source, region, signal),
    width,
    height,
    step,
  };
}

function describePixel({ elements, width, step }: Picture & { step: number }, [x, y]: Pixel): string {
  const { slots } = elements.layout;
  const start = (y * width + x) * slots.length;
  return start < elements.length
    ? `(${x * step}, ${y * step}): ${slots
        .slice(0, 4)
        .map(({ scalar }, at) => formatScalar(elements.get(start + at), scalar))
        .join(", ")}`
    : "";
}

function PictureView({ isHeat, ...source }: RunBuffer & { isHeat: boolean }) {
  const { runId, name, buffer } = source;
  const { slots } = buffer.layout;
  const depth = buffer.shape?.[2] ?? 1;
  const [slice, setSlice] = useState(0);
  const { slot, showsAlpha, setLook } = useLook(name, buffer);
  const [pointed, setPointed] = useState<Pixel>();
  const traceOf = useTraceOf();
  const { value: picture, error } = useQuery(
    (queries, signal) => fetchPicture(queries, source, slice, signal),
    [runId, name, slice, buffer.view],
  );
  if (error) return <Failure>{error}</Failure>;
  if (!picture) return null;
  const [[rowLength], rows] = [gridOf(buffer), buffer.shape?.[1] ?? 1];
  const mismatch = Math.floor((buffer.check?.first[0]?.index ?? 0) / slots.length);
  const start: Pixel = [
    Math.floor((mismatch % rowLength) / picture.step),
    Math.floor(mismatch / rowLength / picture.step) % picture.height,
  ];
  return (
    <>
      <Pixels
        label={`${isHeat ? "Heat map" : "Image"} of ${name}`}
        picture={picture}
        heatSlot={isHeat ? slot : undefined}
        showsAlpha={showsAlpha}
        pointed={pointed}
        start={start}
        onPoint={setPointed}
        onChoose={([x, y]) => traceOf(source, slice * rowLength * rows + (y * rowLength + x) * picture.step)}
      />
      <div className="row padded">
        <span className="grow clipped mono muted" aria-live="polite">
          {pointed
            ? describePixel(picture, pointed)
            : `${(buffer.shape ?? gridOf(buffer)).join("×")}${picture.step > 1 ? `, 1 in ${picture.step} drawn` : ""}`}
        </span>
        {depth > 1 && (
          <label className="checkbox">
            Slice {slice}
            <input
              type="range"
              min={0}
              max={depth - 1}
              value={slice}
              onChange={(event) => setSlice(event.target.valueAsNumber)}
            />
          </label>
        )}
        {isHeat && slots.length > 1 && (
          <Select
            label="Component"
            value={String(slot)}
            options={numbered(slots.slice(0, 64)).map(([at, { path }]) => [String(at), path] as const)}
            onChange={(at) => setLook({ slot: Number(at) })}
          />
        )}
        {isHeat && <HeatScale stats={buffer.stats} />}
        {!isHeat && unpacked(buffer).layout.slots.length === 4 && (
          <Checkbox checked={showsAlpha} onChange={(shown) => setLook({ showsAlpha: shown })}>
            Alpha
          </Checkbox>
        )}
      </div>
    </>
  );
}

export const ImageView = (source: RunBuffer) => <PictureView {...source} isHeat={false} />;
export const HeatMapView = (source: RunBuffer) => <PictureView {...source} isHeat />;
