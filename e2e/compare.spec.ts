import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

const source = (rounds) => `kernel void twice(global const int *in, volatile global int *out) {
  for (int round = 0; round < ${rounds}; round++) out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
kernel void added(global int *to, global const int *from) { to[get_global_id(0)] = from[get_global_id(0)] + 2; }`;

test("History compares earlier runs and a file's kernels, and gives a wrong one no time", async ({ playground }) => {
  const { page, results } = playground;
  const rows = results.getByRole("table", { name: "Variants" }).getByRole("row");
  for (const [at, rounds] of [10_000, 1].entries()) {
    await playground.setSource(source(rounds));
    await playground.button("Run").click();
    await playground.tab("History").click();
    await page.getByRole("checkbox", { name: `Compare run ${at + 1}` }).press("Space");
  }
  await playground.button("Compare runs").press("Enter");
  await expect(results).toContainText(/Run 2 matches Run 1 and is [\d.]+ times as fast/);
  await expect(rows.filter({ hasText: "Run 2" })).toContainText(/× \([\d.]+–[\d.]+\)/);

  await playground.menu("Compare kernels", "Against twice");
  await expect(results).toContainText("No variant is known to match twice");
  await expect(rows.filter({ hasText: "added" })).toHaveText("addedwrong result");
  await expect(results).toContainText("added: out differs from twice");
  await expectNothingSerious(page);
});
