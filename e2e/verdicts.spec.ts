import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

async function open(playground, name) {
  await playground.drop(fileURLToPath(new URL(`../apps/agent/src/tests/run/fixtures/${name}`, import.meta.url)));
  await expect(playground.tab(name.endsWith(".cl") ? name : "k.cl")).toBeVisible();
  await expect(playground.results).toContainText("Press Run");
}

const outcome = (playground) => playground.results.locator("strong").first();

const CASES = [
  ["buffer-named-constructor.clplay.json", "Run", "Passed", "constructor matches the expected values"],
  ["nothing-written.clplay.json", "Run", "Ran", "y is unchanged", "neither side changed it"],
  ["all-nan.clplay.json", "Run", "Ran", "only NaNs"],
  ["own-reference.clplay.json", "Run", "Ran", "the same run"],
  ["reference-overruns.clplay.json", "Run", "Failed", /y\[4\] written .*\(in ref\).*k\.cl:2:/],
  ["reference-hides-fault.clplay.json", "Check", "Failed", /x\[1024\] read .*k\.cl:1:.*x\[1024\] read .*k\.cl:2:/],
  ["uninitialised-local.cl", "Check", "Failed", /while it is uninitialised[^:]*\.cl:3:/],
];

test("gives each document its verdict, and says why", async ({ playground }) => {
  for (const [name, button, label, ...texts] of CASES)
    await test.step(`${button} gives ${label} for ${name}`, async () => {
      await open(playground, name);
      await playground.button(button).click();
      await expect(outcome(playground)).toHaveText(label, { timeout: 60_000 });
      for (const text of texts) await expect(playground.results).toContainText(text);
    });
});

test("says what a result rests on", async ({ playground, page }) => {
  await test.step("does not call the outputs the same where nothing was written", async () => {
    await playground.setSource("kernel void idle(global int *o) {}");
    await playground.button("Run").click();
    await expect(playground.results).toContainText("Nothing checked the values.");
    await playground.button("Pin").click();
    await playground.button("Run").click();
    await expect(playground.results).toContainText(/Against pinned run 1.*neither side changed it/);
  });

  await test.step("names the kernel that Check did not run", async () => {
    await playground.setSource(`${GOOD}\nkernel void bad(global int *o) { o[-1] = 1; }`);
    await playground.button("Check").click();
    await expect(playground.results).toContainText(/Passed.*Found no .*data races.*Kernels run: good\. Not run: bad\./);
  });

  await test.step("says what fitting changed, and dims the lines that no work-item reached until the text changes", async () => {
    const source = `kernel void k(global const float *x, global float *y, int n) {
int i = get_global_id(0);
if (i >= n)
return;
y[i] = x[i + 1]; }`;
    await playground.setSource(source);
    await playground.button("Run").click();
    await expect(playground.results).toContainText(/x was grown to 1,025/, { timeout: 60_000 });
    await expect(page.locator(".unreached")).toHaveText(["return", ";"]);
    await playground.setSource(`${source} `);
    await expect(page.locator(".unreached")).toHaveCount(0);
  });

  await test.step("refuses a misspelt field, and mends it", async () => {
    await open(playground, "misspelt-expect.clplay.json");
    await playground.button("Run").click();
    await expect(playground.results).toContainText("Did you mean expect?");
    await playground.button("Rename to expect").click();
    await playground.button("Run").click();
    await expect(playground.results).toContainText(/Failed.*y differs from the expected values in 4 values/);
  });
});

test("the devices' table takes the simulator when asked, grows old with an edit, and goes with its work", async ({
  playground,
}) => {
  const table = playground.page.getByRole("table", { name: "All devices" });
  await open(playground, "sentinel-devices.clplay.json");
  await playground.button("Build").click();
  await playground.tab("All devices").click();
  await playground.button("Run on all devices").click();
  await expect(table).toContainText(/Ran.*the reference/);
  await expect(table).not.toContainText("Oclgrind");
  await playground.page.getByRole("checkbox", { name: "Run on the simulator too" }).check();
  await playground.button("Run on all devices").click();
  await expect(table).toContainText(/Oclgrind SimulatorFailed.*1e\+30, expected 1\./);

  const old = playground.page.getByText("From before the last change.");
  await expect(old).toBeHidden();
  await playground.tab("Arguments").click();
  await playground.enter("Global size", "512");
  await expect(old).toBeVisible();
  await playground.example("N-body simulation", "nbody.cl");
  await expect(table).toBeHidden();
});

test("runs one plan on devices with different limits", async ({ tab, sandbox }) => {
  const icd = (name) => readFileSync(`/etc/OpenCL/vendors/${name}.icd`);
  sandbox.write({ "vendors/pocl.icd": icd("pocl"), "vendors/rusticl.icd": icd("rusticl") });
  const agent = await sandbox.serve([], {
    env: { OCL_ICD_VENDORS: sandbox.path("vendors"), RUSTICL_ENABLE: "llvmpipe" },
  });
  await tab.open(agent.url);
  await expect(tab.device).toContainText("llvmpipe");
  await tab.pick("pocl");
  await open(tab, "group-sum.cl");
  await tab.tab("All devices").click();
  await tab.button("Run on all devices").click();
  await expect(tab.page.getByRole("table", { name: "All devices" })).toContainText(
    /the reference.*llvmpipe.*Passed.*Agrees/,
  );
});
