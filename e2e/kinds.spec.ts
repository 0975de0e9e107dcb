import { decode } from "fast-png";
import { expect, test } from "./support/fixtures.ts";

test("joins a dropped prelude to a wrapped source, and draws and saves its packed pixels", async ({
  playground,
  sandbox,
}) => {
  sandbox.write({
    "main.cl": 'R"(\nkernel void paint(global int *out) { out[get_global_id(0)] = ORANGE; }\n)"\n',
    "colours.cl": "#define ORANGE 0xff8000\n",
  });
  await playground.drop(sandbox.path("main.cl"), sandbox.path("colours.cl"));
  await expect(playground.problems).toContainText("-D ORANGE=VALUE");
  await playground.tab("colours.cl").click();
  await playground.menu("More for this file", "Put it before the main file");
  await expect(playground.status).toContainText(/SUCCESS.*paint/);
  await playground.menu("More for this file", "Rename…");
  await playground.dialog.getByRole("textbox").fill("palette.cl");
  await playground.page.keyboard.press("Enter");
  await expect(playground.tab(/^palette\.cl/)).toContainText("prelude");
  await playground.button("Run").click();
  const picture = playground.results.getByRole("img", { name: "Image of out" });
  const firstOf = (png) => [...decode(png).data.slice(0, 4)];
  const firstPixel = async () =>
    firstOf(Buffer.from((await picture.evaluate((canvas) => canvas.toDataURL())).split(",")[1], "base64"));
  await playground.select("View").selectOption("rgba");
  await expect.poll(firstPixel).toEqual([0, 128, 255, 255]);
  await playground.select("View").selectOption("argb");
  await expect.poll(firstPixel).toEqual([255, 128, 0, 255]);
  const { bytes } = await playground.download(() => playground.menu("Save this buffer", "PNG"));
  expect(firstOf(bytes)).toEqual([255, 128, 0, 255]);
});

for (const beside of ["k.bin.json", "k.cl"]) {
  test(`runs a binary of a 2-D kernel with a typedef, dropped with ${beside}`, async ({ playground, sandbox }) => {
    sandbox.write({
      "k.cl": `typedef float real;
kernel void grid(global real *out, int width) { out[get_global_id(1) * width + get_global_id(0)] = get_global_size(1); }`,
    });
    await sandbox.clplay(["build", "k.cl", "-d", "pocl", "-o", "k.bin"]);
    await playground.pick("pocl");
    await playground.drop(sandbox.path("k.bin"), sandbox.path(beside));
    await expect(playground.tab(/^k\.bin\s*main/)).toBeVisible();
    await playground.button("Run").click();
    await playground.button("Trust it").click();
    await playground.expectValues("out", [64, 64]);
    await playground.tab("Preprocessed").click();
    await expect(playground.page.getByText("k.bin is a binary")).toBeVisible();
  });
}
