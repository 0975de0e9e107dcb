import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

/** The editor's text, with the values beside it. */
const shown = (playground) =>
  playground.text.evaluate(({ children }) =>
    [...children]
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map((line) => line.textContent)
      .join(" ")
      .replace(/\s+/g, " "),
  );
const expectShown = (playground, text) => expect.poll(() => shown(playground)).toContain(text);

test("goes from a wrong pixel to the value that explains it, and follows the mended kernel", async ({ playground }) => {
  const { page } = playground;
  const bar = page.getByRole("toolbar", { name: "Trace" });
  await playground.example("A wrong border", "border.cl");
  await playground.button("Run").click();
  await expect(playground.results).toContainText("Failed");
  await playground.button("Pin").click();
  const picture = playground.results.getByRole("img", { name: "Heat map of smoothed" });
  const { width, height } = await picture.boundingBox();
  const side = Math.min(width, height);
  await picture.click({ position: { x: (width - side) / 2 + side / 64, y: (height - side) / 2 + (side * 5.5) / 32 } });
  await expect(bar).toContainText("Work-item (0, 5)");
  await expectShown(playground, "smoothed[160] = 0.33333334");
  await playground.button("Step back").click();
  for (const _ of [3, 2, 1]) await playground.button("Previous iteration").click();
  await expectShown(playground, "[iteration 1 of 3] dx = -1");
  await playground.text
    .getByText(/^\s*sum\s\+=\s*pixel/)
    .first()
    .hover({ position: { x: 72, y: 8 } });
  await expect(page.locator(".monaco-hover").filter({ hasText: "sum = 0" })).toBeVisible();
  await playground.text.getByText(/pixel\(…\)/).click();
  await playground.button("Step into").click();
  await expectShown(playground, "x = 4294967295");
  await expectShown(playground, "picture[191]: 0.96875");

  await playground.tab("Trace").click();
  await playground.tab("Iterations").click();
  const rows = playground.results.getByRole("table", { name: "Iterations" }).locator("tbody tr");
  await expect(rows).toHaveText(["1-10.968750.96875", "2000.96875", "310.031251"]);
  await page.getByRole("checkbox", { name: "Trace as you type" }).check();
  const source = playground.sent.findLast(({ method }) => method === "record").params.document.files["border.cl"];
  await playground.setSource(source.replace("x + dx, y)", "max(x + dx, 0), y)"));
  await expect(rows).toHaveText(["1-100", "2000", "310.031250.03125"]);
  await playground.select("Other trace").selectOption("pinned");
  await expect(playground.results).toContainText("border.cl:11: x = 0 here, and x = 4294967295 in pinned run 1.");
  await expectShown(playground, "x = 0 ≠ x = 4294967295");
  await playground.tab("Steps").click();
  await expectNothingSerious(page);
  await playground.enter("Work-item or element", "32, 0");
  await expect(bar).toContainText("Work-item (32, 0) is outside the launch of smooth");
});

test("does the same by keyboard alone", async ({ playground }) => {
  const { page } = playground;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function tabTo(target, key = "Tab") {
    await expect(target).toBeVisible();
    for (let left = 60; left > 0 && !(await target.evaluate((one) => one === document.activeElement)); left--)
      await press(key);
    await expect(target).toBeFocused();
  }
  await playground.example("A wrong border", "border.cl");
  await press("ControlOrMeta+Shift+Enter");
  await playground.tab("Output").focus();
  await tabTo(playground.results.getByRole("img", { name: "Heat map of smoothed" }));
  await press("ArrowDown", "ArrowDown", "Enter");
  await expectShown(playground, "smoothed[64] = 0.33333334");
  await press("Shift+F10", "Alt+PageUp", "Alt+PageUp", "Alt+PageUp", "F10", "F11");
  await tabTo(playground.tab("Output"), "Shift+Tab");
  await press("ArrowRight", "ArrowRight");
  const variables = (name) => playground.results.getByRole("table", { name: `Variables of ${name}` });
  await expect(variables("pixel").getByRole("row", { name: /^x / })).toHaveText("x4294967295uint");
  await expect(variables("smooth").getByRole("row", { name: /^dx / })).toHaveText("dx-1int");
  await expectNothingSerious(page);
  await press("F10", "Shift+F11");
  await expect(variables("pixel")).toBeHidden();
  await expect(variables("smooth").getByRole("row", { name: /^sum / })).toHaveText("sum0.96875float");
  await press("Shift+F5");
  await expect(page.getByRole("toolbar", { name: "Trace" })).toBeHidden();
});
