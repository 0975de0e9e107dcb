import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

const HEADER = "inline float scale(float v) {\n  return v * 3.5f;\n}\n";
const source = (mask) => `#include "h.h"
kernel void first(global float *x, global int *n) {
  size_t i = get_global_id(0);
  x[i] = scale(x[i]);
  n[i] ^= ${mask};
}
kernel void second(global float *x) { x[0] = sqrt(x[1]); }
`;

/** The texts of an editor's lines that have a decoration of this class. */
const linesWith = (pane, className) =>
  pane.evaluate((element, name) => {
    const tops = [...element.querySelectorAll(`.${name}`)].map((mark) => mark.parentElement.style.top);
    const lines = [...element.querySelectorAll(".view-line")].filter((line) => tops.includes(line.style.top));
    return lines.map((line) => line.textContent.replace(/\s+/g, " ")).join("\n");
  }, className);

test("hovers a line, sees its instructions, edits and sees the diff", async ({ tab, sandbox, serve }) => {
  sandbox.write({ "k.cl": source("0x5a5a"), "h.h": HEADER });
  await serve("k.cl");
  const { page } = tab;
  const [editor, view] = [
    page.getByRole("region", { name: "Editor" }),
    page.getByRole("tabpanel", { name: "Binary view" }),
  ];
  const lineOf = (pane, text) => pane.locator(".view-line", { hasText: text }).first();
  await tab.tab("Binary").click();
  await expect(view).toContainText(/_pocl_kernel_first[\s\S]*any local size/);
  await tab.select("Form").selectOption("LLVM IR");
  await expect(view).toContainText("define");
  await lineOf(editor, "n[i]").hover();
  await expect.poll(() => linesWith(view, "code-lit")).toMatch(/xor i32 .*23130/);
  await tab.select("Form").selectOption("Assembly");
  await tab.button("Run").click();
  await expect(view).toContainText("code for the local size");
  await tab.button("Pin").click();
  await tab.select("Diff").selectOption("Against run 1");
  await expect(view).toContainText("The code is the same.");
  // The pinned run keeps the header that it had, and the factor is only among the constants.
  sandbox.write({ "h.h": HEADER.replace("3.5f", "4.5f") });
  await expect(view).toContainText(/\d+ lines? added/);
  sandbox.write({ "h.h": HEADER });
  await expect(view).toContainText("The code is the same.");

  await tab.device.selectOption("target:gfx1030");
  await expect(view).toContainText(/registers \d+[\s\S]*occupancy 100%[\s\S]*not AMD's own/);
  await lineOf(editor, "n[i]").hover();
  await expect.poll(() => linesWith(view, "code-lit")).toContain("global_load");
  await tab.button("Pin build").click();
  await expect(view).toContainText("The code is the same.");
  await tab.setSource(source("0x1234"));
  await expect(view).toContainText("1 line added, 1 removed.");
  await expect.poll(() => linesWith(view, "code-removed")).toMatch(/^ v_xor_b32.* 0x5a5a.*$/);
  await expect.poll(() => linesWith(view, "code-added")).toMatch(/^ v_xor_b32.* 0x1234.*$/);
  await lineOf(view, "0x1234").hover();
  await expect.poll(() => linesWith(editor, "code-lit")).toContain("n[i] ^= 0x1234");
  await expectNothingSerious(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await lineOf(view, "v_mul_f32").click();
  await expect(view).toContainText("h.h:2 return v * 3.5f;");
  await page.keyboard.press("Enter");
  await expect.poll(() => linesWith(editor, "code-lit")).toContain("return v * 3.5f");
  await tab.tab(/^k\.cl/).click();

  await page.reload();
  await tab.select("Kernel of the code").selectOption("second");
  await expect(view).toContainText("v_sqrt_f32");
  await tab.button("Run").click();
  await expect(tab.results).toContainText("gfx1030 is a compile-only target");
  const { name, bytes } = await tab.download(() => tab.button("Download binary").click());
  expect([name, bytes.toString("latin1", 1, 4)]).toEqual(["k_gfx1030.bin", "ELF"]);
  await tab.append("zz");
  await expect(tab.status).toContainText("FAILED");
  await expect(tab.errorMarkers.first()).toBeVisible();
  await expect(view).toContainText("of an earlier text");
});
