import { expect, test } from "vitest";
import { openPage } from "./testing/fake-host.ts";

test.each([
  [{ tune: { budget: Number("many") } }, /^Expected a number\.$/],
  [{ tune: { budget: 2.5 } }, /^Expected a whole number, not 2\.5\.$/],
  [{ defines: { "1x": "" } }, /^A define's name is a C identifier\.$/],
])("the edit %j is refused in the words of its field", async (changes, message) => {
  const { drafts } = await openPage();
  expect(() => drafts.edit(changes)).toThrow(message);
});

test("the work keeps the name of the device that was chosen, for the day when that is gone", async () => {
  const { devices, drafts } = await openPage();
  devices.select("gpu");
  expect(drafts.current()).toMatchObject({ deviceId: "gpu", deviceName: "A card" });
});
