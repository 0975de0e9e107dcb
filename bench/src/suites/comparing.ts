import type { ClDocument } from "@clplay/protocol";
import { fromInput, inPage } from "../browser.ts";
import { fresh } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { timed } from "../timing.ts";

const SOURCE = `kernel void plain(global const float *in, global float *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
kernel void added(global float *to, global const float *from) { to[get_global_id(0)] = from[get_global_id(0)] + from[get_global_id(0)]; }
`;
const KERNELS = ["plain", "added"];

const documentOf = (count: number, kernel = "plain"): ClDocument => ({
  version: 1,
  main: "k.cl",
  files: { "k.cl": `${SOURCE}constant int edit = ${fresh()};\n` },
  buffers: { in: { type: "float", count, init: { kind: "random" } }, out: { type: "float", count } },
  launches: [
    {
      kernel,
      global: [count],
      args: (kernel === "plain" ? ["in", "out"] : ["out", "in"]).map((buffer) => ({ buffer })),
    },
  ],
});

/** Against one run of each variant, which checks nothing and takes no turns. */
export async function comparing(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  await client.call("run", { device, document: documentOf(1024) });
  for (const [size, count] of [
    ["1,024", 1024],
    ["16 million", 2 ** 24],
  ] as const) {
    const what = `Compare two kernels, ${size} elements`;
    const variants = KERNELS.map((kernel) => ({ name: kernel, kernel }));
    const ours = await timed(async () => {
      const { results } = await client.call("compareVariants", { device, document: documentOf(count), variants });
      if (results.some(({ speedup }) => speedup === null)) throw new Error("Both kernels must be right.");
    });
    let [called, started] = [0, 0];
    for (const kernel of KERNELS) {
      called += await timed(() => client.call("run", { device, document: documentOf(count, kernel) }));
      started += await stage.time(...CLPLAY, "run", stage.write("one.json", documentOf(count, kernel)), "-d", device);
    }
    report({ what, through: "socket", ours, baseline: ["a run of each", called] });
    const cold = await stage.time(...CLPLAY, "compare", stage.write("both.json", documentOf(count)), "-d", device);
    report({ what, through: "command line", ours: cold, baseline: ["a run of each", started] });
  }
  stage.stopAll();

  await inPage(stage, [stage.write("both.json", documentOf(1024))], async (page) => {
    await page.getByRole("tab", { name: "History" }).click();
    await page.getByRole("button", { name: "Compare kernels" }).click();
    const choose = () => page.getByRole("menuitem", { name: "Against plain" }).click();
    const ours = await fromInput(page, { selector: '[aria-label="Comparison"]', text: "matches plain" }, choose);
    report({ what: "Compare two kernels, 1,024 elements", through: "page", ours });
  });
}
