import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Programs } from "./programs.ts";
import { formsOf } from "./rebuild.ts";
import { Report } from "./reports.ts";
import { readUnit, sourceFields } from "./units.ts";

const root = mkdtempSync(join(tmpdir(), "clplay-units-"));
afterAll(() => rmSync(root, { recursive: true }));

test("headers keep their places among each other, and no path of the machine is left", () => {
  const files = { "lib/inc/a.h": '#include "../b.h"', "lib/b.h": "b", "lib/whole.h": "whole", "unused/c.h": "c" };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const text = `#include <a.h>\n#include "${root}/lib/whole.h"\n`;
  const unit = readUnit(text, `-I ../unused -I ../lib/inc -D 'N=1 + 2' -w`, join(root, "build"), {});
  expect(sourceFields([unit], "aux")).toEqual({
    main: "aux-kernel.cl",
    options: "-w '-DN=1 + 2' -Iinc",
    files: {
      "aux-kernel.cl": '#include <a.h>\n#include "whole.h"\n',
      "inc/a.h": '#include "../b.h"',
      "b.h": "b",
      "whole.h": "whole",
    },
  });
});

test("linked sources become one text only where that means the same", () => {
  const joined = (...units) =>
    sourceFields(
      units.map(([text, options = ""]) => readUnit(text, options, root, {})),
      "k",
    );
  expect(joined(["#define N 1\nkernel void k();"], ["#define N 1\nint f();"])).toMatchObject({ main: "k.cl" });
  expect(joined(["kernel void k(int N);"], ["#define N 1"])).toBeUndefined();
  expect(joined(["kernel void k();", "-DN=1"], ["int f();", "-DN=2"])).toBeUndefined();
});

test("SPIR-V is kept as it is, unless constants were set, which only the driver's binary holds", () => {
  const reportOf = (fields) =>
    new Report(
      Buffer.concat(
        Object.entries({ program: Buffer.alloc(8, 1), ...fields }).flatMap(([name, bytes]) => [
          Buffer.from(`${name} 0 ${bytes.length}\n`),
          bytes,
        ]),
      ),
    );
  const programs = new Programs();
  const formOf = () => {
    programs.building(reportOf({}));
    programs.gotBinaries(reportOf({ binaryDevice: Buffer.alloc(8), binary: Buffer.from("\x7FELF") }));
    return formsOf(programs.of(reportOf({})), "k", { keepBytes: () => "" }, 0n)[0]();
  };
  programs.created(reportOf({ il: Buffer.from([3, 2, 0x23, 7]) }));
  expect(formOf()).toMatchObject({ fields: { main: "program.spv" }, binary: expect.any(Buffer) });
  programs.specialised(reportOf({ id: Buffer.alloc(4), value: Buffer.alloc(4) }));
  expect(formOf().fields.main).toBe("program.bin");
});
