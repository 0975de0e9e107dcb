import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

const strided = (stride) => `kernel void scale(global const float *in, global float *out) {
  int i = get_global_id(0);
  out[i] = 2 * in[${stride} * i];
}`;

test("Profile beside a time explains it at the line, in a picture and on the roofline", async ({ playground }) => {
  const { page, results, text } = playground;
  const profile = page.getByRole("region", { name: "Profile" });
  await playground.setSource(strided(1));
  await playground.button("Run").click();
  await playground.button("Pin").click({ timeout: 60_000 });
  await expect(results).not.toContainText("GFLOP/s");

  await playground.setSource(strided(16));
  await playground.button("Profile").press("Enter");
  await expect(profile.getByRole("list", { name: "Advice" })).toContainText(
    "in[16 * i] is read with 32 sectors a request where 4 would do",
    { timeout: 60_000 },
  );
  await expect(profile).toContainText(/Counts are exact.*predict a GPU/);
  await expect(results.getByRole("table", { name: "Timing" })).toContainText("GFLOP/s");
  await expect(text).toContainText(/32.sectors.\(least.4\).*flops/);
  const [{ x }, note] = [await playground.results.boundingBox(), await page.locator(".line-note").last().boundingBox()];
  expect(note.x + note.width).toBeLessThan(x);
  await expect(profile.getByRole("img", { name: /^Roofline.*scale, run 2.*scale, pinned run 1/ })).toBeVisible();
  await expect(profile.getByRole("img", { name: /^Lanes of in.*32 sectors/ })).toBeVisible();
  await playground.select("Access to draw").selectOption({ label: "Line 3: out[i]" });
  await expect(profile.getByRole("img", { name: /^Lanes of out.*4 sectors/ })).toBeVisible();
  await expectNothingSerious(page);

  await page.getByRole("checkbox", { name: "At the lines" }).uncheck();
  await expect(text).not.toContainText("flops");
  await playground.button("Close the profile").click();
  await expect(profile).toBeHidden();
  await playground.button("Profile").click();
  const offer = profile.getByRole("button", { name: /^Try a global size of/ });
  const size = /\d+$/.exec(await offer.textContent())[0];
  await offer.click();
  await expect(results.getByRole("table", { name: "Timing" })).toContainText(size, { timeout: 60_000 });
  await expect(profile).toContainText(`${Number(size).toLocaleString("en")} flops`);

  await playground.button("Run").click();
  await expect(profile).toBeHidden();
  await expect(results.getByRole("table", { name: "Timing" })).toContainText("GFLOP/s");
});
