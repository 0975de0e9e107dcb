import { expect, test } from "./support/fixtures.ts";
import { CRASHES_COMPILER, GOOD, HANGS_COMPILER } from "./support/kernels.ts";

test("picks a device, in the list or in the tree", async ({
  playground: { page, device, status, sent },
  playground,
}) => {
  await expect(device.locator("optgroup")).toHaveCount(3);
  await expect(device.locator("optgroup").last()).toHaveAttribute("label", "Compile only");
  await expect(playground.options).toHaveValue("-cl-mad-enable");
  await page.getByRole("radio", { name: /Oclgrind/ }).check();
  await expect(device).toHaveValue(/^oclg/);
  await expect(status).toContainText(/SUCCESS.*square/);
  expect(sent.findLast(({ method }) => method === "build").params.device).toMatch(/^oclg/);
  await playground.pick("pocl");
  await expect(page.getByRole("radio", { name: /Oclgrind/ })).not.toBeChecked();
});

for (const driver of ["pocl", "oclg"] as const) {
  test(`types an error, sees its marker and mends it, on ${driver}`, async ({ playground }) => {
    const { page, status, problems, errorMarkers } = playground;
    await playground.pick(driver);
    await playground.append("constant int late = zz;");
    await expect(status).toContainText("CL_BUILD_PROGRAM_FAILURE (-11)");
    await expect(errorMarkers).toHaveCount(1);
    await expect(playground.log).toContainText("undeclared identifier 'zz'");
    await expect(problems).toContainText(/square\.cl:\d+:21/);
    await page.keyboard.press("ControlOrMeta+Home");
    await problems.getByRole("button").first().click();
    await page.keyboard.press("Shift+End");
    await page.keyboard.type("1;");
    await expect(status).toContainText("SUCCESS");
    await expect(errorMarkers).toHaveCount(0);
  });

  test(`downloads a binary that loads again, on ${driver}`, async ({ playground, sandbox }) => {
    await playground.pick(driver);
    await playground.button("Build").click();
    await expect(playground.status).toContainText(/SUCCESS.*binary [\d.]+ KiB/);
    const { name, bytes } = await playground.download(() => playground.button("Download binary").click());
    expect(name).toMatch(driver === "pocl" ? /^square_.+\.bin$/ : /^square_Oclgrind-Simulator\.bin$/);
    sandbox.write({ [name]: bytes });
    const { json } = await sandbox.clplay(["build", name, "-d", driver, "--json"]);
    expect(json.results[0]).toMatchObject({ ok: true, kernels: [{ name: "square" }] });
    await playground.drop(sandbox.path(name));
    await expect(playground.tab(name)).toBeVisible();
    await expect(playground.status).toContainText("press Build");
    await playground.button("Build").click();
    await playground.button("Trust it").click();
    await expect(playground.status).toContainText(/SUCCESS.*square/);
  });
}

test("undoes and redoes, and never shows SUCCESS for an older text", async ({ playground }) => {
  const { page, status, text } = playground;
  await page.getByRole("checkbox", { name: "As you type" }).uncheck();
  const builds = playground.methods().filter((method) => method === "build").length;
  await playground.append("oops");
  await expect(status).toHaveText(/Changed since the last build/);
  await expect(playground.button("Download binary")).toBeDisabled();
  expect(playground.methods().filter((method) => method === "build")).toHaveLength(builds);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(status).toContainText("FAILED");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(text).not.toContainText("oops");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(text).toContainText("oops");
});

test("changes the result with an option, a define and a platform's option", async ({ playground }) => {
  const { status, options, problems } = playground;
  await playground.setSource("#ifndef NAME\n#error no name\n#endif\nkernel void NAME(global int *o) { o[0] = 1; }");
  await expect(problems).toContainText("no name");
  await options.fill("-DNAME=first");
  await expect(status).toContainText(/SUCCESS.*first/);
  await options.fill("-no-such-option");
  await expect(status).toContainText("CL_INVALID_BUILD_OPTIONS (-43)");
  await options.fill('-D "open');
  await expect(problems).toContainText("never closed");
  await options.fill("");
  await playground.tab("Options").click();
  await playground.enter("New platform", "oclgrind");
  await playground.enter("Value of platform oclgrind", "-no-such-option");
  await playground.enter("New define", "not a name");
  await expect(playground.alert("C identifier")).toBeVisible();
  await playground.enter("New define", "NAME");
  await playground.enter("Value of define NAME", "second");
  await expect(status).toContainText(/SUCCESS.*second/);
  await playground.select("Language version").selectOption("CL3.0");
  await expect(options).toHaveValue("-cl-std=CL3.0");
  await playground.tab("Preprocessed").click();
  await expect(playground.page.getByRole("tabpanel", { name: "Preprocessed view" })).toContainText(
    /kernel\svoid\ssecond/,
  );
  await playground.pick("oclg");
  await expect(status).toContainText("FAILED");
});

test("hears of warnings, a crash and a hang, and builds on", async ({ playground }) => {
  await test.step("gets the compiler's own output as log messages ahead of the result, and keeps it after a success", async () => {
    const { sent, received } = playground;
    await playground.setSource("kernel void warns(global int *o) { int x = 1.5; o[0] = x; }");
    await expect(playground.status).toContainText(/SUCCESS.*warns/);
    await expect(playground.log).toContainText("implicit conversion");
    await expect(playground.page.locator(".squiggly-warning")).toHaveCount(1);
    const { id } = sent.findLast(({ method }) => method === "build");
    const ahead = received.slice(
      0,
      received.findIndex((message) => message.id === id),
    );
    const logged = ahead
      .filter(({ method, params }) => method === "log" && params.request === id)
      .map(({ params }) => params.text);
    expect(logged.join("")).toMatch(/1 warning generated[\s\S]*implicit conversion/);
  });

  await test.step("crashes the compiler, is told why, and builds again", async () => {
    await playground.setSource(CRASHES_COMPILER);
    await expect(playground.status).toContainText(/FAILED.*pocl\.icd crashed \(SIG\w+\) while building square\.cl/);
    await expect(playground.text).toContainText("__debug");
    await playground.setSource(GOOD);
    await expect(playground.status).toContainText(/SUCCESS.*good/);
  });

  await test.step("cancels a build that hangs, and builds again", async () => {
    await playground.setSource(HANGS_COMPILER);
    await expect(playground.status).toContainText("Building");
    await playground.button("Cancel").click();
    await expect(playground.status).toContainText("Cancelled");
    await playground.setSource(GOOD);
    await expect(playground.status).toContainText(/SUCCESS.*good/);
  });

  await test.step("builds on all devices, where one driver's crash leaves the other's row standing", async () => {
    await playground.setSource(
      `#if __OPENCL_VERSION__ > 120\n${CRASHES_COMPILER}#endif\nkernel void tiled(global int *o) { local int t[64]; t[o[0]] = 1.5; o[1] = t[o[2]]; }`,
    );
    await playground.tab("All devices").click();
    await playground.button("Build on all devices").click();
    const table = playground.page.getByRole("table", { name: "All devices" });
    await expect(table).toContainText("pocl.icd crashed");
    await expect(table.getByRole("row", { name: /^Oclgrind Simulator Built 1 / })).toBeVisible();
    await expect(table.getByRole("table", { name: "Kernels on Oclgrind" })).toContainText(/tiled.*1024.*256 bytes/);
  });
});

test("views the binary, and saves it as a header with its record", async ({ playground }) => {
  await playground.tab("Binary").click();
  await playground.select("Form").selectOption("Bytes");
  const view = playground.page.getByRole("tabpanel", { name: "Binary view" });
  await expect(view).toContainText(/PoCL program[\s\S]*70 6f 63 6c 62 69 6e/);
  const header = await playground.download(() => playground.button("Save as C header").click());
  expect(String(header.bytes)).toMatch(/SQUARE_OPTIONS "-cl-mad-enable[\s\S]*0x70, 0x6f/);
  const record = await playground.download(() => playground.button("Save its record").click());
  expect(JSON.parse(String(record.bytes))).toMatchObject({
    platform: "Portable Computing Language",
    source: "square.cl",
  });
});
