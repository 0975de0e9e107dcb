import { expect, test } from "./support/fixtures.ts";
import { ENDLESS, GOOD } from "./support/kernels.ts";

const CUBES = `kernel void cubes(global const float *in, global float *out, int n) {
  int i = get_global_id(0);
  if (i == 2) printf("n is %d\\n", n);
  if (i < n) out[i] = in[i] * in[i] * in[i] + 0.5f;
}`;

test("shows numbers and pictures, also after a kernel that never ends", async ({ playground }) => {
  await test.step("cancels an endless kernel while builds go on, and runs again", async () => {
    await playground.setSource(ENDLESS);
    await playground.button("Run").click();
    await expect(playground.results).toContainText("Running");
    await playground.setSource(GOOD);
    await expect(playground.status).toContainText(/SUCCESS.*good/);
    await playground.button("Cancel").click();
    await expect(playground.results).toContainText("Cancelled");
    await playground.button("Run").click();
    await playground.expectValues("o", [7, 7]);
  });

  await test.step("sees an image with the kernel's colours", async () => {
    await playground.setSource(`kernel void paint(write_only image2d_t picture) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(picture, at, at.x < 32 ? (float4)(1, 0, 0, 1) : (float4)(0, 0.2f, at.y / 63.0f, 1));
  }`);
    await playground.button("Run").click();
    const canvas = playground.results.getByRole("img", { name: "Image of picture" });
    const pixel = (x, y) =>
      canvas.evaluate(
        (element, at) => {
          const copy = new OffscreenCanvas(element.width, element.height).getContext("2d");
          copy.drawImage(element, 0, 0);
          return [...copy.getImageData(...at, 1, 1).data];
        },
        [x, y],
      );
    await expect.poll(() => pixel(0, 0)).toEqual([255, 0, 0, 255]);
    expect(await pixel(40, 63)).toEqual([0, 51, 255, 255]);
    expect(
      String((await playground.download(() => playground.menu("Save this buffer", "PNG"))).bytes.subarray(1, 4)),
    ).toBe("PNG");
  });

  await test.step("pastes a kernel, presses Run and reads the right numbers", async () => {
    await playground.setSource(CUBES);
    await playground.button("Run").click();
    await playground.expectValues(
      "out",
      [0, 1, 2, 3, 4].map((at) => at ** 3 + 0.5),
    );
    await expect(playground.results.getByRole("log")).toHaveText("n is 1024");
    await expect(playground.results.getByRole("table", { name: "Timing" })).toContainText(/cubes.*[µm]s/);
    await expect(playground.results).toContainText("min 0.5");
    const csv = await playground.download(() => playground.menu("Save this buffer", "CSV"));
    expect(String(csv.bytes).split("\n").slice(0, 3)).toEqual(["0.5", "1.5", "8.5"]);
    for (const [view, name] of [
      ["line", "Line plot"],
      ["scatter", "Scatter plot"],
      ["heatmap", "Heat map"],
    ]) {
      await playground.select("View").selectOption(view);
      await expect(playground.results.getByRole("img", { name: `${name} of out` })).toBeVisible();
    }
  });
});

test("edits arguments, which survive a rebuild, and is told of a broken rule", async ({ playground, sandbox }) => {
  sandbox.write({ "data.csv": "x\r\n3\r\n-2\r\n1\r\n" });
  await playground.setSource(CUBES);
  await playground.tab("Arguments").click();
  await playground.enter("Global size", "8");
  await expect(playground.field("Value of n")).toHaveValue("8");
  await playground.enter("Local size", "3");
  await playground.button("Run").click();
  await expect(playground.results).toContainText("local size 3 does not divide the global size 8");
  await playground.tab("Arguments").click();
  await playground.enter("Local size", "");
  await playground.enter("Global size", "");
  await playground.upload(() => playground.select("Input of in").selectOption("file"), sandbox.path("data.csv"));
  await expect(playground.field("Value of n")).toHaveValue("3");
  await playground.select("Expectation for out").selectOption("values");
  await playground.enter("Expected values of out", "27, -8, 2");
  await playground.setSource(CUBES.replace("int n)", "int n, float more)").replace("0.5f", "more - 1"));
  await playground.button("Run").click();
  await expect(playground.results).toContainText("The first is out[2]: 1, expected 2");
  await playground.expectValues("out", [27, -8, "1 (expected 2)"]);
  await playground.example("Row means, wrong and slow", "means.cl");
  await playground.button("Run").click();
  await playground.enter("Go to index", "200");
  await expect(playground.results.getByRole("row", { name: /^200 / })).toHaveText(/^2000 \(expected 0\.\d+\)$/);
});

test("cannot edit the last kernel's arguments while the new one's are on their way", async ({ playground }) => {
  const { page } = playground;
  let held: (() => void)[] | undefined;
  await page.routeWebSocket(/\/ws/, (socket) => {
    const agent = socket.connectToServer();
    socket.onMessage((frame) =>
      held && frame.includes('"method":"plan"') ? held.push(() => agent.send(frame)) : agent.send(frame),
    );
  });
  await page.reload();
  await playground.tab("Arguments").click();
  await expect(playground.field("Global size")).toBeEnabled();
  held = [];
  await playground.setSource(CUBES);
  await expect.poll(() => held?.length).toBe(1);
  await expect(playground.field("Global size")).toBeDisabled();
  held.pop()?.();
  await expect(playground.field("Global size")).toBeEnabled();
  await expect(playground.field("Value of n")).toHaveValue("1024");
});

test("scrolls through 16 million elements, and fetches only what shows", async ({ playground }) => {
  await playground.setSource("kernel void count(global uint *out) { out[get_global_id(0)] = get_global_id(0); }");
  await playground.tab("Arguments").click();
  await playground.enter("Global size", "16777216");
  await playground.button("Run").click();
  await playground.expectValues("out", [0, 1]);
  await playground.enter("Go to index", "9000001");
  await playground.expectValues("out", [9_000_001, 9_000_002]);
  await playground.values("out").first().hover();
  await playground.page.mouse.wheel(0, 60);
  await playground.expectValues("out", [9_000_004]);
  await playground.page.getByRole("region", { name: "Table of out" }).press("End");
  await expect(playground.values("out").last()).toHaveText("16777215");
  expect(playground.received.reduce((sum, { binaryBytes = 0 }) => sum + binaryBytes, 0)).toBeLessThan(100_000);
});

test("finds the race with Check, at its line, and mends it", async ({ playground }) => {
  await playground.example("A data race", "race.cl");
  await playground.button("Check").click();
  await expect(playground.problems).toContainText(/data race.*race\.cl:\d+/);
  await expect(playground.errorMarkers.first()).toBeVisible();
  await expect(playground.page.getByText("Use an atomic")).toHaveCount(1);
  await playground.setSource(
    "kernel void count_even(global const int *numbers, global int *count) { if (numbers[get_global_id(0)] % 2 == 0) atomic_inc(count); }",
  );
  await expect(playground.errorMarkers).toHaveCount(0);
  await playground.button("Check").click();
  await expect(playground.results).toContainText(
    /Passed.*Found no accesses out of bounds, unaligned accesses, data races/,
  );
});

test("pins a run, edits, and sees what changed; then runs on all devices", async ({ playground }) => {
  await playground.setSource(GOOD);
  await playground.button("Run").click();
  await playground.button("Pin").click();
  await playground.setSource(GOOD.replace("7", "__OPENCL_VERSION__"));
  await playground.button("Run").click();
  await expect(playground.results).toContainText(
    /Against pinned run 1: [\d.]+× as (fast|slow).*The output changed.*1024 values/,
  );
  await playground.tab("History").click();
  await expect(playground.results.getByRole("table", { name: "History" })).toContainText("good");
  await expect(playground.results).toContainText(await playground.device.locator("option:checked").textContent());
  await playground.button("Show result 1").click();
  await playground.expectValues("o", [7]);
  await playground.tab("All devices").click();
  await playground.page.getByRole("checkbox", { name: "Run on the simulator too" }).check();
  await playground.button("Run on all devices").click();
  await expect(playground.page.getByRole("table", { name: "All devices" })).toContainText(
    /the reference.*120, expected 300/,
  );
});

test("watches the N-body example step", async ({ playground }) => {
  await playground.example("N-body simulation", "nbody.cl");
  await playground.button("Run").click();
  await expect(playground.results).toContainText(/position at step [1-9]/);
  await expect(playground.results.getByRole("img", { name: "Scatter plot of position" })).toBeVisible();
  await expect(playground.results).toContainText(/Passed[\s\S]*float2\[512\]/);
});

test("tunes a kernel, where a fast but wrong configuration does not win, and applies the winner", async ({
  playground,
}) => {
  await playground.setSource(
    "kernel void slow(global float *out) { float x = 1; for (int i = 0; i < ROUNDS; i++) x = sin(x); out[get_global_id(0)] = ROUNDS > 0 && x < 2; }",
  );
  await playground.tab("Tune").click();
  await playground.enter("New swept define", "ROUNDS");
  await playground.enter("Value of swept define ROUNDS", "2000, 0, 20");
  await playground.enter("Local sizes to sweep", "64");
  await playground.button("Start tuning").click();
  await expect(playground.results).toContainText("Best: ROUNDS=20 local 64");
  await expect(playground.results.getByRole("table", { name: "Trials" }).getByRole("row").last()).toContainText(
    "wrong result",
  );
  await playground.button("ROUNDS").click();
  await expect(playground.results.getByRole("table", { name: "Trials" }).getByRole("row").last()).toContainText("2000");
  expect(String((await playground.download(() => playground.menu("Save trials", "CSV"))).bytes)).toMatch(
    /^ROUNDS,local,outcome/,
  );
  await playground.button("Apply the winner").click();
  await playground.tab("Arguments").click();
  await expect(playground.field("Local size")).toHaveValue("64");
  await playground.tab("Options").click();
  await expect(playground.field("Value of define ROUNDS")).toHaveValue("20");
});
