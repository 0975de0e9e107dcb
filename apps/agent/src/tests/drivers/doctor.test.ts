import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { discoverDrivers } from "@clplay/engine/drivers/discover";
import { problems } from "@clplay/engine/drivers/problems";
import { deviceForHint, documentOf } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { eventually, kernel, sandboxForFile, workersOf } from "../../testing/builds.ts";
import { compileLibrary, installDriver, installNewerLibstdcxx } from "../../testing/fake-drivers.ts";

const sandbox = sandboxForFile();
const POCL = readFileSync("/etc/OpenCL/vendors/pocl.icd", "utf8");
const using = (vendors, more?) => ({ env: { OCL_ICD_VENDORS: sandbox.path(vendors), ...more } });
const platforms = ({ devices }) => devices.map(({ platform }) => platform);

describe("on a machine with every kind of broken driver", () => {
  sandbox.write({ "broken/pocl.icd": POCL, "broken/blank.icd": "\n", "broken/missing.icd": "libnot-installed.so\r\n" });
  installNewerLibstdcxx(sandbox, "newer");
  compileLibrary(sandbox, "libremoved.so", "needed.c");
  installDriver(sandbox, "broken", "unloadable", "-DNEEDS_LIBRARY", "-L.", "-lremoved");
  rmSync(sandbox.path("libremoved.so"));
  installDriver(sandbox, "broken", "crashing", "-DCRASH");
  installDriver(sandbox, "broken", "hanging", '-DWAIT_FOR=""');
  installDriver(sandbox, "broken", "bare", "-DPLATFORMS=0");
  installDriver(sandbox, "broken", "empty", "-DDEVICES=0");
  installDriver(sandbox, "broken", "stranded", "-DNEEDS_LIBRARY", "newer/libstdc++.so.6");
  installDriver(
    sandbox,
    "broken",
    "bundled",
    "-DNEEDS_LIBRARY",
    "newer/libstdc++.so.6",
    `-Wl,-rpath,${sandbox.path("newer")}`,
  );
  sandbox.write({ "k.cl": kernel() });
  const doctor = sandbox.clplay(["doctor", "--json"], using("broken"));

  test("a build goes on without the one that hangs", async () => {
    const { status, stderr } = await sandbox.clplay(["build", "k.cl", "-d", "oclgrind"], using("broken"));
    expect([status, stderr]).toEqual([0, expect.stringContaining("going on without hanging.icd")]);
  });

  test.each([
    ["blank", "badIcdFile", "it is empty", "delete the file"],
    ["missing", "missingLibrary", "libnot-installed.so is missing", "broken/missing.icd"],
    ["unloadable", "loadFailed", "libremoved.so: cannot open", "ldd"],
    ["crashing", "crashed", "(SIGSEGV) while listing its devices. It said: no firmware", "Reinstall"],
    ["hanging", "hung", "timed out after 10 s", "Reinstall"],
    ["bare", "noPlatform", "no OpenCL platform", "hardware"],
    ["empty", "noDevices", "The platform empty has no devices", "hardware"],
    ["stranded", "libstdc++", "GLIBCXX_9.9", "Start clplay with LD_PRELOAD"],
    ["bundled", "libstdc++", "GLIBCXX_9.9", "Nothing to do"],
  ])("doctor explains the %s one", async (name, kind, message, fix) => {
    expect((await doctor).json.problems.filter(({ driver }) => driver === `${name}.icd`)).toMatchObject([
      { kind, message: expect.stringContaining(message), fix: expect.stringContaining(fix) },
    ]);
  });

  test("the working drivers are listed, and the optional tools", async () => {
    const { status, json } = await doctor;
    expect([status, ...platforms(json)]).toEqual([0, "bundled", "Portable Computing Language", "Oclgrind"]);
    expect(json.tools.map(({ name }) => name)).toEqual(["oclgrind", "clangd", "clang"]);
  });
});

test("with no driver, doctor says what to install, and Oclgrind shows up unregistered", async () => {
  mkdirSync(sandbox.path("none"));
  const { stdout } = await sandbox.clplay(["doctor"], using("none", { CLPLAY_CLANGD: "" }));
  expect(stdout).toMatch(/ok +Oclgrind Simulator \(simulator/);
  expect(stdout).toMatch(/No OpenCL driver is registered.*\n.*pocl-opencl-icd/);
  expect(stdout).toMatch(/missing +clangd.*\n.*apt-get install clangd/);
});

test("with a loader that will not load, doctor fails and a build has no device", async () => {
  sandbox.write({ "damaged/libOpenCL.so.1": "", "k.cl": kernel() });
  const options = { env: { LD_LIBRARY_PATH: sandbox.path("damaged") } };
  const [doctor, build] = await Promise.all([
    sandbox.clplay(["doctor", "--json"], options),
    sandbox.clplay(["build", "k.cl", "--json"], options),
  ]);
  expect(doctor).toMatchObject({
    status: 1,
    json: { devices: [], problems: [{ kind: "noLoader", fix: expect.stringContaining("ocl-icd") }] },
  });
  expect(build).toMatchObject({ status: 2, json: { error: { message: expect.stringContaining("clplay doctor") } } });
});

test("fast drivers are listed before a slow one, a rescan finds a new one even if its worker is killed, and ids stay", async () => {
  sandbox.write({ "growing/pocl.icd": POCL });
  const agent = await sandbox.serve([], using("growing"));
  const client = await agent.connect();
  const before = await client.call("devices", {});
  installDriver(sandbox, "growing", "late", "-DDEVICES=2", `-DWAIT_FOR="${sandbox.path("go")}"`);
  let found: unknown;
  const listing = client.call(
    "devices",
    { rescan: true },
    {
      on: {
        found: (list) => {
          found = list.devices;
        },
      },
    },
  );
  await eventually(() => expect(found).toEqual(before.devices));
  const again = client.call("devices", { rescan: true });
  await client.call("hello", {});
  expect(workersOf(agent, "late")).toHaveLength(1);
  process.kill(workersOf(agent, "late")[0], "SIGKILL");
  sandbox.write({ go: "" });
  const [{ devices }] = await Promise.all([listing, again]);
  expect(devices.slice(2)).toEqual(before.devices);
  expect(new Set(devices.map(({ id }) => id)).size).toBe(4);
  expect((await sandbox.clplay(["devices", "--json"], using("growing"))).json.devices).toEqual(devices);
});

test("the default is a GPU, twins need an id, and a driver's failure leaves the other rows standing", async () => {
  sandbox.write({ "gpus/pocl.icd": POCL, "k.cl": kernel() });
  installDriver(sandbox, "gpus", "twin", "-DDEVICES=2");
  const build = (...args) => sandbox.clplay(["build", "k.cl", "--json", ...args], using("gpus"));
  const [byDefault, byName, all] = await Promise.all([build(), build("-d", "twin gpu"), build("-d", "all")]);
  expect(byDefault.json.results[0].device).toMatch(/^twin-/);
  expect(byName.json.error.message).toMatch(/^Several devices fit.*\n +twin-.*\n +twin-/);
  expect([all.status, ...all.json.results.map(({ ok }) => ok)]).toEqual([1, true, false, false, true]);
  expect(all.json.results[1].diagnostics[0].message).toMatch(
    /^clCreateProgramWithSource failed with CL_OUT_OF_HOST_MEMORY/,
  );
});

test("a device that makes no context is called broken, is not the default, and still tells its capabilities", async () => {
  sandbox.write({ "locked/pocl.icd": POCL, "k.cl": kernel() });
  installDriver(sandbox, "locked", "locked", "-DREFUSING=1");
  const REFUSAL = "clCreateContext failed with CL_DEVICE_NOT_AVAILABLE (-2)";
  const ask = (...args) => sandbox.clplay(args, using("locked"));
  const [alone, byDefault, byName] = await Promise.all([
    sandbox.clplay(["doctor"], using("locked/locked.icd", { CLPLAY_OCLGRIND: "" })),
    ask("build", "k.cl"),
    ask("build", "k.cl", "-d", "locked", "--json"),
  ]);
  expect([alone.status, alone.stdout]).toEqual([1, expect.stringMatching(/broken +locked GPU.*makes no context/s)]);
  expect(byDefault).toMatchObject({ status: 0, stderr: expect.stringContaining(REFUSAL) });
  expect(byName.json.results[0].diagnostics[0].message).toBe(REFUSAL);

  installDriver(sandbox, "locked", "half", "-DDEVICES=2", "-DREFUSING=1");
  const client = await (await sandbox.serve([], using("locked"))).connect();
  const { devices, problems: found } = await client.call("devices", {});
  expect(devices.map(({ unusable }) => unusable)).toEqual([true, undefined, true, undefined, undefined]);
  expect(found.map(({ kind }) => kind)).toEqual(["noContext", "noContext"]);
  expect(deviceForHint(devices)).toBe(devices[1]);
  expect(await client.call("info", { device: devices[2].id })).toMatchObject({
    device: { identifier: { devicename: "locked GPU" }, imageformats: [] },
    environment: { appversion: expect.stringMatching(/^clplay \d/) },
  });
});

test.each([
  ["CRLF", `${POCL.trim()}\r\n`],
  ["byte order mark", `\uFEFF${POCL}`],
  ["blanks", `${POCL.trim()} \n`],
])("an ICD file with %s, which the loader refuses, is reported and still used", async (flaw, text) => {
  sandbox.write({ "flawed/pocl.icd": text });
  const { env } = using("flawed", { CLPLAY_OCLGRIND: "" });
  expect(execFileSync("clinfo", ["-l"], { env: { ...sandbox.env, ...env }, encoding: "utf8" })).toBe("");
  const { json } = await sandbox.clplay(["devices", "--json"], { env });
  expect(platforms(json)).toEqual(["Portable Computing Language"]);
  expect(json.problems).toMatchObject([{ kind: "badIcdFile", message: expect.stringContaining(flaw) }]);
});

test("advice about a variable says to restart, since a rescan cannot see it", () => {
  const driver = { name: "a.icd", library: "liba.so" };
  const advice = [
    ...["rusticl", "NVIDIA CUDA"].map((name) => problems.noDevices(driver, name)),
    problems.libstdcxx(driver, ""),
  ];
  for (const { fix } of advice) expect(fix).toMatch(/[A-Z]+_[A-Z]+.*Restart clplay/);
});

test("a loader with a folder of its own, as conda's has, is asked where no ICD file is found", async () => {
  // A copy of the system's loader that learns of its folder from a variable unknown to clplay.
  const loader = readFileSync(
    execFileSync("gcc", ["-print-file-name=libOpenCL.so.1"], { encoding: "utf8" }).trim(),
    "latin1",
  );
  sandbox.write({
    "conda/lib/libOpenCL.so.1": Buffer.from(loader.replaceAll("OCL_ICD_VENDORS", "OWN_ICD_VENDORS"), "latin1"),
    "conda/etc/OpenCL/vendors/pocl.icd": POCL,
  });
  const own = { LD_LIBRARY_PATH: sandbox.path("conda/lib"), OWN_ICD_VENDORS: sandbox.path("conda/etc/OpenCL/vendors") };
  const client = await (await sandbox.serve([], using("absent", { ...own, CLPLAY_OCLGRIND: "" }))).connect();
  const list = await client.call("devices", {});
  expect(list).toMatchObject({
    devices: [{ platform: "Portable Computing Language", driver: "system" }],
    problems: [],
  });
  const params = { device: list.devices[0].id, document: documentOf("k.cl", kernel()), trusted: false };
  expect(await client.call("build", params)).toMatchObject({ ok: true });
});

test("with no loader at all, doctor says what to install, and what needs no driver still works", async () => {
  // The dynamic linker asks this about each place where it would look.
  sandbox.write({
    "hide.c": `#include <string.h>
      unsigned la_version(unsigned version) { return version; }
      char *la_objsearch(char *name, void *cookie, unsigned flag) { return strstr(name, "/libOpenCL") ? NULL : name; }`,
    "k.cl": kernel(),
  });
  compileLibrary(sandbox, "libhide.so", "hide.c");
  const options = { env: { LD_AUDIT: sandbox.path("libhide.so") } };
  const [doctor, run, asm] = await Promise.all(
    [["doctor"], ["run", "k.cl"], ["asm", "k.cl", "--target", "llvm"]].map((args) => sandbox.clplay(args, options)),
  );
  expect(doctor.status).toBe(1);
  expect(doctor.stdout).toMatch(/none\n\nDrivers\n +loader: .*No such file.*\n.*install ocl-icd-libopencl1`\.\n\n/);
  expect(run).toMatchObject({ status: 2, stderr: "clplay: There is no OpenCL device. `clplay doctor` says why.\n" });
  expect(asm).toMatchObject({ status: 0, stdout: expect.stringContaining("store i32 1") });
});

test("drivers come from OCL_ICD_FILENAMES too, once each, and from the system's loader on macOS and Windows", () => {
  sandbox.write({ "twice/a.icd": "libone.so", "twice/b.icd": "libone.so" });
  const env = { OCL_ICD_VENDORS: sandbox.path("twice"), OCL_ICD_FILENAMES: "libone.so:libtwo.so" };
  const names = (system) => discoverDrivers(env, system).drivers.map(({ name }) => name);
  expect(["linux", "darwin", "win32"].map(names)).toEqual([["a.icd", "libtwo.so", "oclgrind"], ["system"], ["system"]]);
});
