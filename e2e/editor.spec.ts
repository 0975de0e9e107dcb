import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

test("sees clangd's error as provisional while the driver is still at work", async ({ playground }) => {
  // Only PoCL defines this, so only PoCL is slow.
  const slow = `#define M0 1\n${Array.from({ length: 40 }, (_, at) => `#define M${at + 1} (M${at} + M${at})\n`).join("")}#ifdef POCL_DEVICE_ADDRESS_BITS\n#if M40\n#endif\n#endif\n`;
  await playground.setSource(`constant int early = zz;\n${slow}`);
  await expect(playground.problems).toContainText("undeclared identifier 'zz'");
  await expect(playground.page.getByText("provisional")).toBeVisible();
  await expect(playground.status).toContainText("Building");
  await playground.setSource("constant int early = yy;");
  await expect(playground.status).toContainText("FAILED");
  await expect(playground.problems).toContainText("'yy'");
  await expect(playground.page.getByText("provisional")).toHaveCount(0);
});

test("completes, hovers and gets signature help", async ({ playground }) => {
  const { page, text } = playground;
  await playground.setSource(
    "float my_helper(float amount) { return amount; }\nkernel void k(global float *o) {\no[0] = ",
  );
  await page.keyboard.type("my_he");
  await expect(page.locator(".suggest-widget")).toContainText("my_helper");
  await page.keyboard.press("Tab");
  await page.keyboard.type("(");
  await expect(page.locator(".parameter-hints-widget")).toContainText("float amount");
  await page.keyboard.type("get_global_i");
  await expect(page.locator(".suggest-widget")).toContainText("get_global_id");
  await page.keyboard.press("Tab");
  await expect(text).toContainText("my_helper(get_global_id");
  await page.keyboard.press("Escape");
  await text.getByText("get_global_id").hover();
  await expect(page.locator(".monaco-hover:not(.hidden)")).toContainText(/work-item/i);
});

test("goes to a definition in another tab, lists the outline and formats", async ({ playground }) => {
  const { page, text } = playground;
  await playground.button("Add a file").click();
  await playground.enter("File name", "lib/twice.h");
  await playground.setSource("// A header.\nint twice(int x) { return 2 * x; }\n");
  await playground.tab(/square\.cl/).click();
  await playground.setSource('#include "lib/twice.h"\nkernel void k(global int*o){o[0]=twice(1);}');
  await expect(playground.status).toContainText(/SUCCESS.*: k/);
  await page.keyboard.press("ControlOrMeta+Shift+I");
  await expect(text).toContainText(/o\[0\]\s=\stwice/);
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await expect(page.locator(".quick-input-list")).toContainText("k");
  await page.keyboard.press("Escape");
  await text
    .getByText("twice", { exact: false })
    .last()
    .click({ position: { x: 30, y: 5 } });
  await page.keyboard.press("F12");
  await expect(playground.tab("lib/twice.h")).toHaveAttribute("aria-selected", "true");
});

test("completes components and includes, and shows a definition in an -I header", async ({ tab, sandbox, serve }) => {
  const { page, text } = tab;
  sandbox.write({
    "include/far.h": "// Far away.\nfloat4 far(void) { return 1; }\n",
    "src/k.cl": "#include <far.h>\nkernel void k(global float4 *o) { *o =\nfar(); }\n",
  });
  await serve("src/k.cl", "-I", "include");
  await expect(tab.status).toContainText("SUCCESS");
  await text
    .getByText("far", { exact: false })
    .last()
    .click({ position: { x: 10, y: 5 } });
  await page.keyboard.press("F12");
  const peek = page.locator(".peekview-widget");
  await expect(peek).toContainText(/Far\saway/);
  await peek.getByText(/Far\saway/).click();
  await page.keyboard.type("x");
  await expect(page.locator(".monaco-editor-overlaymessage")).toContainText("read-only");
  await page.keyboard.press("Escape");
  await expect(peek).toHaveCount(0);
  await tab.setSource("kernel void k(global float4 *o) {\no[0]");
  await page.keyboard.type(".");
  await expect(page.locator(".suggest-widget")).toContainText("xyz");
  await page.keyboard.press("Escape");
  await tab.setSource("#include ");
  await page.keyboard.type('"');
  await expect(page.locator(".suggest-widget")).toContainText("far.h");
});

test("works without clangd, and the doctor says what is missing", async ({ tab, sandbox }) => {
  await tab.open((await sandbox.serve([], { env: { CLPLAY_CLANGD: "" } })).url);
  await tab.setSource("constant int early = zz;");
  await expect(tab.errorMarkers).toHaveCount(1);
  await tab.setSource(GOOD);
  await expect(tab.status).toContainText(/SUCCESS.*good/);
  await tab.page.getByRole("button", { name: /^Doctor/ }).click();
  await expect(tab.dialog.getByRole("listitem").filter({ hasText: "clangd missing" })).toContainText("install");
});

test("is told when clangd crashes, and still gets the driver's verdict", async ({ tab, sandbox }) => {
  await tab.open((await sandbox.serve([], { env: { CLPLAY_CLANGD: "/bin/false" } })).url);
  await tab.setSource(GOOD);
  await expect(tab.status).toContainText(/SUCCESS.*good/);
  await expect(tab.page.getByText("clangd gave no answer")).toBeVisible();
});
