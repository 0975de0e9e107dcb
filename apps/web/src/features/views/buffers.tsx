import { formatMean, formatScalar, uniformScalar } from "@clplay/experiment/data";
import { writeDataFile } from "@clplay/experiment/data-files";
import { type BufferResult, type DataFormat, type View, views } from "@clplay/protocol";
import { Download } from "lucide-react";
import { create } from "zustand";
import { cancellable } from "@/agent/jobs.ts";
import { IconButton } from "@/ui/button.tsx";
import { download } from "@/ui/download.ts";
import { Select } from "@/ui/fields.tsx";
import { Menu } from "@/ui/menu.tsx";
import { plural } from "@/ui/pieces.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { currentWork } from "../work/store.ts";
import { LineView } from "./line.tsx";
import { HeatMapView, ImageView } from "./picture.tsx";
import { ScatterView } from "./scatter.tsx";
import { readElements, type ViewProps } from "./source.ts";
import { TableView } from "./table.tsx";

const VIEWS = { table: TableView, line: LineView, scatter: ScatterView, heatmap: HeatMapView, image: ImageView };
const VIEW_NAMES: Record<View, string> = {
  table: "Table",
  line: "Line plot",
  scatter: "Scatter plot",
  heatmap: "Heat map",
  image: "Image",
};
export const viewOptions = views.map((view) => [view, VIEW_NAMES[view]] as const);

const FORMATS: [DataFormat, label: string, extension: string][] = [
  ["raw", "Raw bytes", "raw"],
  ["npy", "NumPy .npy", "npy"],
  ["csv", "CSV", "csv"],
  ["png", "PNG", "png"],
];

/** What the user has chosen to look at stays from run to run of one document. */
const useChoices = create<Record<string, { buffer?: string; views?: Map<string, View> }>>(() => ({}));

const save = (source: ViewProps, format: DataFormat, extension: string) =>
  cancellable(async (signal) => {
    const pieces = [];
    const read = async (first: number, count: number) => (await readElements(source, { first, count }, signal)).bytes;
    for await (const piece of writeDataFile(format, source.buffer, read)) pieces.push(piece);
    download(`${source.name}.${extension}`, ...pieces);
  });

/** The one to look at first: what is wrong, else what the document draws or checks, else what a kernel wrote. */
function likelyBuffer(buffers: [string, BufferResult][]) {
  const tests = [
    ({ check }: BufferResult) => check?.ok === false,
    ({ view }: BufferResult) => view,
    ({ check }: BufferResult) => check,
    ({ writable }: BufferResult) => writable,
    () => true,
  ];
  return tests.flatMap((fits) => buffers.filter(([, buffer]) => fits(buffer)))[0];
}

function Facts({ buffer: { layout, count, stats, check } }: { buffer: BufferResult }) {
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
      <span className={stats.nans > 0 ? "warn" : undefined}>
        NaNs <b>{stats.nans}</b>
      </span>
      {check && (
        <span className={check.ok ? "good" : "bad"}>
          {check.ok ? `matches ${check.against}` : `${plural(check.mismatches, "value")} unlike ${check.against}`}
        </span>
      )}
    </p>
  );
}

export function Buffers({ runId, buffers }: { runId: string; buffers: Record<string, BufferResult> }) {
  const { id } = currentWork();
  const choices = useChoices((all) => all[id]);
  const choose = (changes: NonNullable<typeof choices>) => useChoices.setState({ [id]: { ...choices, ...changes } });
  const entries = Object.entries(buffers);
  const [name, buffer] = entries.find(([key]) => key === choices?.buffer) ?? likelyBuffer(entries) ?? [];
  if (name === undefined || !buffer) return null;
  const view = choices?.views?.get(name) ?? buffer.view ?? (buffer.order ? "image" : "table");
  const Shown = VIEWS[view];
  const source = { runId, name, buffer };
  return (
    <div className="buffers">
      <div className="row padded">
        <Tabs
          label="Buffers"
          look="chips"
          tabs={entries.map(([key]) => ({ id: key }))}
          selected={name}
          onSelect={(key) => choose({ buffer: key })}
        />
        <span className="spacer" />
        <Select
          label="View"
          value={view}
          options={viewOptions}
          onChange={(chosen) => choose({ views: new Map(choices?.views).set(name, chosen) })}
        />
        <Menu
          trigger={<IconButton label="Save this buffer" icon={Download} />}
          items={FORMATS.map(([format, label, extension]) => ({ label, run: () => save(source, format, extension) }))}
        />
      </div>
      <Facts buffer={buffer} />
      <Shown key={`${name} ${buffer.count} ${buffer.layout.type}`} {...source} />
    </div>
  );
}
