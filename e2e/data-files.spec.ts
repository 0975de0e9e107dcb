import { fileURLToPath } from "node:url";
import { decode } from "fast-png";
import { expect, test } from "./support/fixtures.ts";

const fixture = (name) =>
  fileURLToPath(new URL(`../packages/experiment/src/data-files/testing/fixtures/${name}`, import.meta.url));

const copyOf = (from, to) =>
  `kernel void copy(global const ${from} *in, global ${to} *out) { out[get_global_id(0)] = ((global const ${to} *)in)[get_global_id(0)]; }`;

async function startAnew(playground) {
  await playground.menu("File", "New");
  await expect(playground.results).toContainText("Press Run");
}

async function giveFile(playground, source, path) {
  await playground.setSource(source);
  await playground.tab("Arguments").click();
  await playground.upload(() => playground.select("Input of in").selectOption("file"), path);
}

test("takes inputs and expectations from files, and saves a picture", async ({ playground, sandbox }) => {
  await test.step("takes the chosen array of an .npz, and keeps it when another file is added", async () => {
    await giveFile(playground, copyOf("float", "float"), fixture("records.npz"));
    await expect(playground.results).toContainText("it has several arrays");
    await playground.select("Array of the input of in").selectOption("complex");
    await playground.upload(
      () => playground.select("Expectation for out").selectOption("file"),
      fixture("one-array.npz"),
    );
    await playground.button("Run").click();
    await playground.expectValues("out", ["1 (expected 0)", "2 (expected 1)", "3 (expected 2)", "-4 (expected 3)"]);
  });

  await test.step("gives a void pointer its file's type", async () => {
    await startAnew(playground);
    await giveFile(playground, copyOf("void", "float"), fixture("one-array.npz"));
    await playground.button("Run").click();
    await playground.expectValues("out", [0, 1, 2, 3]);
  });

  await test.step("refuses text as raw bytes, and reads it once its format is chosen", async () => {
    await startAnew(playground);
    sandbox.write({ "table.dat": "1.5\n2.5\n" });
    await giveFile(playground, copyOf("float", "float"), sandbox.path("table.dat"));
    await expect(playground.results).toContainText("it is text, not raw float values");
    await playground.select("Format of the input of in").selectOption("csv");
    await playground.button("Run").click();
    await playground.expectValues("out", [1.5, 2.5]);
  });

  await test.step("saves a PNG as the view shows it", async () => {
    await startAnew(playground);
    await playground.setSource(`kernel void paint(global float4 *out) {
    out[get_global_id(0)] = get_global_id(0) ? (float4)(-1.5f, 2.5f, 0.2f, 0.4f) : (float4)(0, 0, 30 / 255.0f, 1);
  }`);
    await playground.button("Run").click();
    const saved = async () => [
      ...decode((await playground.download(() => playground.menu("Save this buffer", "PNG"))).bytes).data.subarray(
        0,
        8,
      ),
    ];
    const drawn = (name) =>
      playground.results
        .getByRole("img", { name })
        .evaluate((canvas: HTMLCanvasElement) => [...canvas.getContext("2d").getImageData(0, 0, 2, 1).data]);

    await playground.select("View").selectOption("image");
    await expect.poll(() => drawn("Image of out")).toEqual([0, 0, 30, 255, 0, 255, 51, 255]);
    expect(await saved()).toEqual([0, 0, 30, 255, 0, 255, 51, 255]);
    await playground.results.getByRole("checkbox", { name: "Alpha" }).check();
    expect(await saved()).toEqual([0, 0, 30, 255, 0, 255, 51, 102]);

    await playground.select("View").selectOption("heatmap");
    await playground.select("Component").selectOption("y");
    await expect.poll(() => drawn("Heat map of out")).toEqual(await saved());
  });
});
