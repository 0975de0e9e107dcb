import { decodeLink } from "@clplay/protocol";
import { encode } from "fast-png";
import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

const PIPELINE = `#define I get_global_id(0)
kernel void scale(global const float *in, global float *out, float by, uint n) { if (I < n) out[I] = in[I] * by; }
kernel void shift(global const float *in, global float *out) { out[I] = in[I] + 1; }
kernel void fused(global const float *in, global float *out, float by) { out[I] = in[I] * by + 1; }
`;

test("sets up a pipeline against a fused reference, and loses nothing on the way", async ({ playground, sandbox }) => {
  const { page, results } = playground;
  const card = (at) => page.locator(".launch").nth(at);
  const fieldOf = (at, name) => card(at).getByRole("textbox", { name, exact: true });
  const enter = async (at, name, text) => {
    await fieldOf(at, name).fill(text);
    await fieldOf(at, name).press("Enter");
  };
  const run = async () => {
    await playground.button("Run").click();
    await expect(results).toContainText(/Passed|Failed/);
  };
  sandbox.write({ "data.csv": "2\n4\n6\n" });
  await playground.setSource(PIPELINE);
  await playground.tab("Arguments").click();

  const n = playground.field("Value of n");
  await expect(n).toHaveValue("1024");
  await expect(n).toHaveAccessibleDescription("Proposed");
  await expect(n).toHaveCSS("font-style", "italic");
  await n.fill("2.5");
  await playground.button("Run").click();
  await expect(page.getByText("Nothing was run. Value of n: 2.5 is not a whole number")).toBeVisible();
  await expect(n).toHaveAttribute("aria-invalid", "true");
  await playground.enter("Value of n", "7");
  await expect(n).toHaveCSS("font-style", "normal");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(n).toHaveValue("1024");
  await expect(n).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(n).toHaveValue("7");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(n).toHaveValue("1024");
  await playground.enter("Value of by", "1/2");
  await expect(playground.field("Value of by")).toHaveValue("0.5");

  await playground.button("Add a launch").click();
  await enter(0, "Buffer for out", "mid");
  await enter(1, "Buffer for in", "mid");
  await playground.upload(() => playground.select("Input of in").selectOption("file"), sandbox.path("data.csv"));
  await expect(fieldOf(1, "Size of mid")).toHaveValue("3");
  await playground.select("Expectation for out").selectOption("reference");
  await page.getByText("Arguments of fused").click();
  await expect(playground.field("Buffer for in in fused for out")).toHaveValue("in");
  await expect(playground.field("Value of by in fused for out")).toHaveValue("0.5");
  await playground.select("Kernel to launch 1").selectOption("fused");
  await page.getByText("Kept, but not in use").click();
  await expectNothingSerious(page);
  expect(JSON.stringify(await decodeLink(await playground.share()))).not.toContain('"value":0.5');
  await playground.select("Kernel to launch 1").selectOption("scale");

  await playground.setSource(PIPELINE.replace("scale", "times").replace("fused", "whole"));
  await run();
  await expect(results).toContainText("matches the kernel whole");
  await playground.expectValues("out", [2, 3, 4]);
  await playground.tab("Arguments").click();
  await page.getByText("Arguments of whole").click();
  await playground.enter("Value of by in whole for out", "1");
  await run();
  await expect(results).toContainText("out[0]: 2, expected 3");
});

test("passes NULL, offsets and a value from a file, and takes an image's size from what it expects", async ({
  playground,
  sandbox,
}) => {
  sandbox.write({
    "gain.csv": "10\n",
    "white.png": Buffer.from(encode({ width: 50, height: 30, data: new Uint8Array(50 * 30 * 4).fill(255) })),
  });
  await playground.setSource(`kernel void add(global int *a, global int *mask, global int *c, int gain) {
      int i = get_global_id(0);
      c[i] = mask ? -1 : a[i] * gain;
    }
    kernel void paint(write_only image2d_t picture, read_only image1d_array_t rows) {
      write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), (float4)(1));
    }`);
  await playground.tab("Arguments").click();
  await playground.enter("Buffer for mask", "NULL");
  await playground.enter("Global size", "2");
  await playground.enter("Offset", "1");
  for (const name of ["a", "c"]) await playground.enter(`Size of ${name}`, "64");
  await playground.enter("Offset of a", "32");
  await playground.upload(() => playground.button("Read gain from a file").click(), sandbox.path("gain.csv"));
  await expect(playground.field("Value of gain")).toHaveValue("gain.csv");
  await playground.button("Run").click();
  await playground.expectValues("c", [0, 330, 340, 0]);

  await playground.tab("Arguments").click();
  await playground.select("Kernel to launch").selectOption("paint");
  await playground.enter("Size of rows", "16, 2");
  await playground.upload(
    () => playground.select("Expectation for picture").selectOption("file"),
    sandbox.path("white.png"),
  );
  await expect(playground.field("Global size")).toHaveValue("50, 30");
  await playground.button("Run").click();
  await expect(playground.results).toContainText("matches white.png");
  await expect(playground.results.getByRole("img", { name: "Image of picture" })).toHaveAttribute("width", "50");
});
