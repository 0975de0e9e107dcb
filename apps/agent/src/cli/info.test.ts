import { reportSchema } from "@clplay/protocol";
import { expect, test } from "vitest";
import { sandboxForFile } from "../testing/builds.ts";

const sandbox = sandboxForFile();

test("devices prints a table with the indices that -d takes", async () => {
  expect((await sandbox.clplay(["devices"])).stdout).toMatch(
    /^INDEX.*\n0:0 +pocl-\w+ +cpu .*\n1:0 +oclg-\w+ +simulator .*\n$/,
  );
});

test("info --json is one device's whole report", async () => {
  const { json } = await sandbox.clplay(["info", "--json"]);
  expect(reportSchema.parse(json)).toEqual(json);
  expect(json.platform.info).toContainEqual({
    name: "CL_PLATFORM_NAME",
    extension: "",
    enumvalue: 0x0902,
    value: "Portable Computing Language",
  });
  expect(json.device.imageformats.length).toBeGreaterThan(0);
  expect((await sandbox.clplay(["info", "--json", "-d", "all"])).status).toBe(2);
});

test("info keeps the properties that have all the filter's words", async () => {
  const args = ["info", "local_mem", "size", "-d", "oclgrind"];
  const [text, { json }] = await Promise.all([sandbox.clplay(args), sandbox.clplay([...args, "--json"])]);
  expect(text.stdout.match(/CL_\w+.*/g)).toEqual([expect.stringMatching(/^CL_DEVICE_LOCAL_MEM_SIZE +64 MiB/)]);
  expect(json.device.info).toMatchObject([{ name: "CL_DEVICE_LOCAL_MEM_SIZE", value: 2 ** 26 }]);
});
