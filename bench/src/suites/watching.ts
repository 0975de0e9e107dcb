import { type ClDocument, documentOf } from "@clplay/protocol";
import { fromInput, inPage, statusIs } from "../browser.ts";
import { darktable, fresh, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, POCL, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";
import { twoBuffers } from "./runs.ts";

export const TILED = `kernel void product(global const float *a, global const float *b, global float *c, int n) {
  local float a_tile[16][16], b_tile[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
`;

export function product(n: number, source = TILED): ClDocument {
  const matrix = { type: "float", count: n * n, init: { kind: "constant", value: 1 } } as const;
  return {
    ...documentOf("product.cl", source),
    buffers: { a: matrix, b: matrix, c: { ...matrix, init: { kind: "zero" } } },
    launches: [{ kernel: "product", global: [n, n], local: [16, 16], args: [{ name: "n", value: n }] }],
  };
}

const OFF = "watching off";

async function onCommandLine(stage: Stage): Promise<void> {
  const inputs = {
    small: [stage.write("small.cl", smallKernel())],
    "16 million elements": [stage.write("large.json", twoBuffers(smallKernel(), 2 ** 24))],
    "a 512×512 product": [stage.write("product.json", product(512))],
    "`exposure` of `basic.cl`": [darktable().basic, "--kernel", "exposure"],
  };
  for (const [name, args] of Object.entries(inputs)) {
    const command =
      (...more: string[]) =>
      () =>
        stage.time(...CLPLAY, "run", ...args, ...more);
    const [ours, off] = await inTurns(7, command(), command("--no-watch"));
    report({
      what: `Watched run, ${name}`,
      through: "command line",
      ours,
      baseline: [OFF, off],
      target: { times: 1.5 },
    });
  }
}

async function inThePage(stage: Stage): Promise<void> {
  // The edit must reach the code, or the rewritten kernel would be the same and not be built again.
  const source =
    "kernel void k(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)] + EDIT; }";
  await inPage(stage, [stage.write("page.json", { ...twoBuffers(source, 1024), options: "-DEDIT=1" })], async (tab) => {
    await tab.getByRole("tab", { name: "Options" }).click();
    const run = () =>
      fromInput(tab, { selector: ".values tbody tr:nth-child(2) td", text: "1" }, () =>
        tab.getByRole("button", { name: "Run", exact: true }).click(),
      );
    const measure = (isOn: boolean, isAgain: boolean) => async () => {
      await tab.getByRole("checkbox", { name: "Watch bounds" }).setChecked(isOn);
      await tab.getByRole("textbox", { name: "Build options" }).fill(`-DEDIT=${fresh()}`);
      await statusIs(tab, "SUCCESS");
      const first = await run();
      return isAgain ? run() : first;
    };
    await measure(true, false)();
    const [edited, editedOff, again, againOff] = await inTurns(
      9,
      measure(true, false),
      measure(false, false),
      measure(true, true),
      measure(false, true),
    );
    report({
      what: "Watched run after an edit",
      through: "page",
      ours: edited,
      baseline: [OFF, editedOff],
      target: { times: 2 },
    });
    report({
      what: "Watched run again",
      through: "page",
      ours: again,
      baseline: [OFF, againOff],
      target: { times: 1 },
    });
  });
}

export async function watching(stage: Stage): Promise<void> {
  if (stage.platform === POCL) {
    await onCommandLine(stage);
    await inThePage(stage);
    stage.stopAll();
  }
  const { client, device } = await stage.agent();
  const n = stage.platform === POCL ? 512 : 2048;
  const run = (check: boolean) => () =>
    timed(async () => {
      const document = product(n, `${TILED}constant int edit = ${fresh()};\n`);
      const { verdict, checks } = await client.call("run", { device, document, check, watch: false, values: 0 });
      if (check && (verdict !== "passed" || checks.some(({ reason }) => reason?.includes("sample"))))
        throw new Error(JSON.stringify(checks));
    });
  await run(true)();
  const [ours, plain] = await inTurns(3, run(true), run(false));
  const target = stage.platform === POCL ? undefined : { most: 2000 };
  report({
    what: `Check of a ${n}×${n} product after an edit`,
    through: "socket",
    ours,
    baseline: ["a run", plain],
    target,
  });
}

/** The same product, as a file for `oclgrind-kernel`. */
export function simulatedProduct(stage: Stage, n: number): string {
  const buffer = (fill: number) => `<size=${4 * n * n} fill=${fill} float>`;
  const simulation = [
    stage.write("product.cl", TILED),
    "product",
    `${n} ${n} 1`,
    "16 16 1",
    buffer(1),
    buffer(1),
    buffer(0),
    `<size=4 int> ${n}\n`,
  ];
  return stage.write("product.sim", simulation.join("\n"));
}

/** Command against command, on the same kernel, sizes and inputs. */
export async function oclgrind(stage: Stage): Promise<void> {
  const n = 512;
  const [ours] = await inTurns(5, () =>
    stage.time(...CLPLAY, "run", stage.write("product.json", product(n)), "--check"),
  );
  const theirs = await stage.time("oclgrind-kernel", "--data-races", "--uninitialized", simulatedProduct(stage, n));
  report({
    what: `Check of a ${n}×${n} product`,
    through: "command line",
    ours,
    baseline: ["`oclgrind-kernel`", theirs],
    target: { times: 1 / 50 },
  });
}
