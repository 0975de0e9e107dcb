import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 800],
] as const) {
  test(`axe finds nothing serious in any view, ${colorScheme} and ${width} wide`, async ({ playground }) => {
    const { page } = playground;
    await page.emulateMedia({ colorScheme });
    await playground.button("All capabilities").click();
    await page.setViewportSize({ width, height: 720 });
    await playground.dialog.getByRole("searchbox").fill("memory");
    await expect(playground.dialog.getByRole("table")).toBeVisible();
    await expectNothingSerious(page);
    await page.keyboard.press("Escape");
    if (await playground.dialog.isVisible()) await playground.button("Close").click();
    await playground.button("Run").click();
    await playground.expectValues("out", [0, 1, 4]);
    for (const [compiler, results] of [
      ["Binary", "Output"],
      ["Options", "Arguments"],
      ["All devices", "History"],
      ["Preprocessed", "Tune"],
    ]) {
      await playground.tab(compiler).click();
      await playground.tab(results).click();
      await expectNothingSerious(page);
    }
    await playground.tab("Build").click();
    await playground.append("constant int late = zz;");
    await expect(playground.status).toContainText("FAILED");
    await playground.share();
    await playground.button("File").click();
    await expectNothingSerious(page);
    expect(await page.evaluate(() => document.querySelector(".toolbar").scrollWidth)).toBeLessThanOrEqual(width);
  });
}

test("works from the keyboard alone", async ({ playground }) => {
  const { keyboard } = playground.page;
  async function tabTo(target) {
    for (
      let presses = 0;
      presses < 60 && !(await target.evaluate((element) => element === document.activeElement));
      presses++
    )
      await keyboard.press("Tab");
    await expect(target).toBeFocused();
  }
  await tabTo(playground.button("Examples"));
  await keyboard.press("Enter");
  await expect(playground.page.getByRole("menuitem").first()).toBeFocused();
  await keyboard.press("ArrowDown");
  await expect(playground.page.getByRole("menuitem", { name: "SAXPY" })).toBeFocused();
  await keyboard.press("Enter");
  await expect(playground.status).toContainText(/SUCCESS.*saxpy/);
  await tabTo(playground.source);
  await keyboard.press("ControlOrMeta+Shift+Enter");
  await expect(playground.results).toContainText("Passed");
  await keyboard.press("Control+M");
  await tabTo(playground.tab("Output"));
  await keyboard.press("ArrowRight");
  await tabTo(playground.field("Global size"));
  await tabTo(playground.button("Keyboard shortcuts"));
  await keyboard.press("Enter");
  await expect(playground.dialog).toContainText("Let Tab leave the editor");
  await keyboard.press("Escape");
  await expect(playground.button("Keyboard shortcuts")).toBeFocused();
});
