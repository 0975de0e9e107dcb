import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { poclFiles } from "@clplay/cl-core/binaries";
import { documentOf } from "@clplay/protocol";
import type { Page } from "@playwright/test";
import { fromInput, goToEndOfLine, inPage, statusIs } from "../browser.ts";
import { darktable, smallKernel, withEdit } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

const AMD = "target:gfx1030";
const LISTING = ".code-panes .view-lines";
const target = { times: 1.2, more: 30 };
const BARE = "the bare tools";

async function showCode(page: Page, device: string): Promise<void> {
  await page.getByRole("combobox", { name: "Device" }).selectOption(device);
  await page.getByRole("tab", { name: "Binary" }).click();
  await statusIs(page, "SUCCESS");
  await page.locator(LISTING).getByText(":").first().waitFor();
}

async function browseKernels(page: Page): Promise<void> {
  const picker = page.getByRole("combobox", { name: "Kernel of the code" });
  const names = (await picker.locator("option").allTextContents()).reverse();
  await delay(1000);
  const tasks = await page.evaluateHandle(() => {
    const long: number[] = [];
    const note = (list: PerformanceObserverEntryList) => long.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
    return long;
  });
  const all = await timed(async () => {
    for (const name of names) {
      await picker.selectOption(name);
      const isShown = ([selector = "", label = ""]: string[]) =>
        document.querySelector(selector)?.textContent?.includes(label);
      await page.waitForFunction(isShown, [LISTING, `${name}:`]);
    }
  });
  const through = "page";
  report({ what: "To another kernel of `basic.cl`, gfx1030", through, ours: all / names.length });
  const ours = await tasks.evaluate(({ length }) => length);
  report({
    what: `Tasks over 50 ms in browsing its ${names.length} kernels`,
    through,
    ours,
    unit: "tasks",
    target: { most: 0 },
  });
}

export async function machineCode(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const { tools, codeTools } = await client.call("tools", {});
  const pathOf = (name: string) => [...tools, ...codeTools].find((tool) => tool.name === name)?.path ?? name;
  const { basic, basicText, options, folder } = darktable();
  const small = stage.write("small.cl", smallKernel());
  const clang = (file: string) => () =>
    stage.time(
      ...[pathOf("clang"), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-O3", "-gline-tables-only", "-S", "-o", "-"],
      ...[`--rocm-device-lib-path=${pathOf("rocm-device-libs")}`, `-I${folder}`, file],
    );
  const { buildId } = await client.call("build", {
    device,
    document: { ...documentOf("k.cl", smallKernel()), options: "-g" },
  });
  const object = join(stage.folder, "k.so");
  writeFileSync(object, poclFiles((await client.call("binary", { buildId })).bytes).get("/k/0-0-0/k.so") ?? "");
  const host = stage.bare();
  const pocl = async () =>
    (await timed(() => host("binary", { source: smallKernel(), options: "-g" }))) +
    (await stage.time("objdump", "-d", "--dwarf=decodedline", object));
  await pocl();

  const asm = (id: string, text: () => string) => () =>
    timed(async () => {
      const document = { ...documentOf("k.cl", text()), options };
      const { ok, diagnostics } = await client.call("asm", { device: id, document, kernel: "", language: "" });
      if (!ok) throw new Error(diagnostics[0]?.message);
    });
  for (const [what, through, rounds, measure, bare] of [
    ["small, PoCL", "socket", 5, asm(device, smallKernel), pocl],
    ["small, gfx1030", "socket", 7, asm(AMD, smallKernel), clang(small)],
    ["`basic.cl`, gfx1030", "socket", 1, asm(AMD, () => withEdit(basicText)), clang(basic)],
    [
      "small, gfx1030",
      "command line",
      3,
      () => stage.time(...CLPLAY, "asm", small, "--target", "gfx1030"),
      clang(small),
    ],
  ] as const) {
    const [ours, theirs] = await inTurns(rounds, measure, bare);
    report({
      what: `Machine code, ${what}`,
      through,
      ours,
      baseline: [BARE, theirs],
      ...(through === "socket" && { target }),
    });
  }
  report({
    what: "Machine code, one kernel of `basic.cl`, PoCL",
    through: "socket",
    ours: await asm(device, () => basicText)(),
  });

  // A key makes the kernel's name longer, which is the first thing that its code shows.
  let name = "k";
  await inPage(stage, [stage.write("typed.cl", smallKernel().replace("k(", "k\n("))], async (page) => {
    for (const [label, id, bare] of [
      ["PoCL", device, pocl],
      ["gfx1030", AMD, clang(small)],
    ] as const) {
      await showCode(page, id);
      await goToEndOfLine(page, 1);
      async function key() {
        name += "k";
        const ms = await fromInput(page, { selector: LISTING, text: `${name}:` }, () => page.keyboard.press("k"));
        return delay(200, ms);
      }
      await inTurns(1, key, bare);
      const [ours, theirs] = await inTurns(5, key, bare);
      report({ what: `Key to code, small, ${label}`, through: "page", ours, baseline: [BARE, theirs], target });
    }
  });
  await inPage(stage, [basic], async (page) => {
    await showCode(page, AMD);
    await browseKernels(page);
  });
}
