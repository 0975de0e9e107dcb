export interface Row {
  what: string;
  through: "page" | "socket" | "command line" | "LSP";
  ours: number;
  unit?: string;
  /** What it is held against, measured in the same run. */
  baseline?: [name: string, value: number];
  /** The most that ours may be: as a multiple of the baseline, above the baseline, or outright. A rate has a least. */
  target?: { times: number; more?: number } | { more: number } | { most: number } | { leastTimes: number };
}

const shown = (value: number) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

function judged({ ours, baseline, target, unit = "ms" }: Row): string {
  if (!target) return "";
  const base = baseline?.[1] ?? 0;
  if ("leastTimes" in target) return `≥ ${target.leastTimes}×: ${ours >= base * target.leastTimes ? "met" : "MISSED"}`;
  const [most, text] =
    "times" in target
      ? [
          base * target.times + (target.more ?? 0),
          `≤ ${shown(target.times)}×${target.more ? ` + ${target.more} ${unit}` : ""}`,
        ]
      : "more" in target
        ? [base + target.more, `≤ +${shown(target.more)} ${unit}`]
        : [target.most, `≤ ${target.most}`];
  return `${text}: ${ours <= most ? "met" : "MISSED"}`;
}

export const HEADER = "| What | Through | clplay | Baseline | Ratio | Target |\n|---|---|---|---|---|---|";

export function report(row: Row): void {
  const { what, through, ours, baseline, unit = "ms" } = row;
  const against = baseline ? `${baseline[0]}: ${shown(baseline[1])} ${unit} | ${shown(ours / baseline[1])}` : " | ";
  console.log(`| ${what} | ${through} | ${shown(ours)} ${unit} | ${against} | ${judged(row)} |`);
}
