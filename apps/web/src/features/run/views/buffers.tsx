import { formatMean, formatScalar, isFloat, uniformScalar } from "@clplay/experiment/data";
import { canBePacked } from "@clplay/experiment/data-files";
import { type BufferResult, type DataFormat, isPacked, type RunResult } from "@clplay/protocol";
import { Download } from "lucide-react";
import { memo } from "react";
import { likelyBuffer } from "@/state/likely-buffer.ts";
import type { RunBuffer } from "@/state/queries.ts";
import { IconButton } from "@/ui/button.tsx";
import { Select } from "@/ui/fields.tsx";
import { Menu } from "@/ui/menu.tsx";
import { plural } from "@/ui/pieces.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { viewOptions } from "@/ui/view-names.ts";
import { usePage, useSlice } from "../../hooks.ts";
import { LineView } from "./line.tsx";
import { HeatMapView, ImageView } from "./picture.tsx";
import { ScatterView } from "./scatter.tsx";
import { TableView } from "./table.tsx";
import { useLook } from "./use-look.ts";
import { useTraceOf } from "./use-trace.ts";

const VIEWS = {
  table: TableView,
  line: LineView,
  scatter: ScatterView,
  heatmap: HeatMapView,
  image: ImageView,
  rgba: ImageView,
  argb: ImageView,
};

const FORMATS: [DataFormat, label: string][] = [
  ["raw", "Raw bytes"],
  ["npy", "NumPy .npy"],
  ["csv", "CSV"],
  ["png", "PNG"],
];

function Facts(source: RunBuffer) {
  const { layout, count, stats, check } = source.buffer;
  const [mismatch, width, traceOf] = [check?.first[0], layout.slots.length, useTraceOf()];
  const shown = (value: BufferResult["stats"]["min"]) => formatScalar(value, uniformScalar(layout) ?? "double");
  return (
    <p className="facts">
      <span className="mono">
        {layout.type}[{count}]
      </span>
      <span>
        min <b>{shown(stats.min)}</b>
      </span>
      <span>
        max <b>{shown(stats.max)}</b>
      </span>
      <span>
        mean <b>{formatMean(stats.mean)}</b>
      </span>
      {layout.slots.some(({ scalar }) => isFloat(scalar)) && (
        <span className={stats.nans > 0 ? "warn" : undefined}>
          NaNs <b>{stats.nans}</b>
        </span>
      )}
      {check && !check.inconclusive && (
        <span className={check.ok ? "good" : "bad"}>
          {check.ok ? `matches ${check.against}` : `${plural(check.mismatches, "value")} unlike ${check.against}`}
        </span>
      )}
      {mismatch && (
        <button
          type="button"
          className="link"
          onClick={() => traceOf(source, Math.floor(mismatch.index / width), mismatch.index % width)}
        >
          Trace the first
        </button>
      )}
    </p>
  );
}

export const Buffers = memo(({ runId, buffers, setup }: Pick<RunResult, "buffers" | "setup"> & { runId: string }) => {
  const { runs, saving } = usePage();
  const chosenBuffer = useSlice("runs", (state) => state.chosenBuffer);
  const chosenViews = useSlice("runs", (state) => state.chosenViews);
  const entries = Object.entries(buffers);
  const [name, buffer] = entries.find(([key]) => key === chosenBuffer) ?? likelyBuffer(buffers, setup?.launches) ?? [];
  const { slot, showsAlpha } = useLook(name, buffer);
  if (name === undefined || !buffer) return null;
  const view = chosenViews.get(name) ?? buffer.view ?? (buffer.order ? "image" : "table");
  const Shown = VIEWS[view];
  const look =
    view === "heatmap" ? { heatSlot: slot } : { hidesAlpha: (view === "image" || isPacked(view)) && !showsAlpha };
  const source = { runId, name, buffer: { ...buffer, view } };
  return (
    <div className="buffers">
      <div className="row padded">
        <Tabs
          label="Buffers"
          look="chips"
          tabs={entries.map(([key]) => ({ id: key }))}
          selected={name}
          onSelect={(key) => runs.set({ chosenBuffer: key })}
        />
        <span className="spacer" />
        <Select
          label="View"
          value={view}
          options={viewOptions.filter(([option]) => !isPacked(option) || canBePacked(buffer))}
          onChange={(chosen) => runs.set({ chosenViews: new Map(chosenViews).set(name, chosen) })}
        />
        <Menu
          trigger={<IconButton label="Save this buffer" icon={Download} />}
          items={FORMATS.map(([format, label]) => ({ label, run: () => saving.buffer(source, format, look) }))}
        />
      </div>
      <Facts {...source} />
      {/* A table takes a later run's values in place. */}
      <Shown key={`${name} ${view === "table" ? `${buffer.count} ${buffer.layout.type}` : runId}`} {...source} />
    </div>
  );
});
