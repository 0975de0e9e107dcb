import { type View, views } from "@clplay/protocol";

const VIEW_NAMES: Record<View, string> = {
  table: "Table",
  line: "Line plot",
  scatter: "Scatter plot",
  heatmap: "Heat map",
  image: "Image",
  rgba: "RGBA (0xAABBGGRR)",
  argb: "ARGB (0xAARRGGBB)",
};
export const viewOptions = views.map((view) => [view, VIEW_NAMES[view]] as const);
