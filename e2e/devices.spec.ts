import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";

test("searches the capabilities, compares two devices, and compares with a saved report", async ({
  playground,
  sandbox,
}) => {
  const { dialog } = playground;
  await playground.button("All capabilities").click();
  await dialog.getByRole("searchbox").fill("max work group");
  await expect(dialog.getByRole("row", { name: /CL_DEVICE_MAX_WORK_GROUP_SIZE/ })).toContainText(/4,?096/);
  await expect(dialog.getByRole("row", { name: /CL_DEVICE_VENDOR/ })).toHaveCount(0);
  await playground.select("Compare with").selectOption({ label: "Oclgrind Simulator" });
  await expect(dialog.getByRole("row", { name: /CL_DEVICE_MAX_WORK_GROUP_SIZE/ })).toContainText(
    /differs.*4,?096.*1,?024/,
  );

  const report = JSON.parse(String((await playground.download(() => playground.button("Export JSON").click())).bytes));
  report.device.info.find(({ name }) => name === "CL_DEVICE_MAX_SAMPLERS").value = 1234;
  sandbox.write({ "colleague.json": report });
  await dialog.getByRole("searchbox").fill("");
  await playground.upload(() => playground.select("Compare with").selectOption("file"), sandbox.path("colleague.json"));
  await dialog.getByRole("checkbox", { name: "Only differences" }).check();
  await expect(dialog.getByRole("row", { name: /differs/ })).toHaveText([/CL_DEVICE_MAX_SAMPLERS.*1,?234/]);
  await expect(dialog.getByRole("columnheader").last()).toContainText("from the file colleague.json");
  await dialog.getByRole("searchbox").fill("workgroup");
  await expect(dialog).toContainText('The two reports are the same in all that has "workgroup".');
});

test("builds on the first device while another driver hangs", async ({ tab, sandbox }) => {
  sandbox.write({
    "hang.c": "#include <unistd.h>\n__attribute__((constructor)) static void hang(void) { for (;;) pause(); }",
    "vendors/a.icd": sandbox.path("hang.so"),
  });
  execFileSync("gcc", ["-shared", "-fPIC", "hang.c", "-o", "hang.so"], { cwd: sandbox.cwd });
  copyFileSync(sandbox.env.OCL_ICD_VENDORS, sandbox.path("vendors/pocl.icd"));
  await tab.open((await sandbox.serve([], { env: { OCL_ICD_VENDORS: sandbox.path("vendors") } })).url);
  await expect(tab.status).toContainText("SUCCESS");
  await tab.page.getByRole("button", { name: "Doctor 1 finding" }).click();
  await expect(tab.dialog).toContainText(/a\.icd.*timed out/);
  const { id } = tab.sent.find(({ method }) => method === "devices");
  const listedAt = tab.received.findIndex(
    ({ method, params }) => method === "found" && params.devices.some(({ type }) => type === "cpu"),
  );
  expect(listedAt).toBeGreaterThanOrEqual(0);
  expect(listedAt).toBeLessThan(tab.received.findIndex((message) => message.id === id));
});

test("is told why there is no device, mends it, and rescans", async ({ tab, sandbox }) => {
  // A broken ICD file of Oclgrind's own name keeps the installed one from being added.
  sandbox.write({ "vendors/gone.icd": "/no/such/liboclgrind-rt-icd.so\n" });
  await tab.open((await sandbox.serve([], { env: { OCL_ICD_VENDORS: sandbox.path("vendors") } })).url);
  await expect(tab.alert("no OpenCL device")).toBeVisible();
  await expect(tab.page.getByRole("list", { name: "Driver findings" })).toContainText(
    /gone\.icd.*is missing.*Reinstall/,
  );
  await expect(tab.button("Run")).toBeDisabled();
  copyFileSync(sandbox.env.OCL_ICD_VENDORS, sandbox.path("vendors/pocl.icd"));
  await tab.button("Rescan").click();
  await expect(tab.status).toContainText("SUCCESS");
});
