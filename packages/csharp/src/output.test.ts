import { buildProgram, releaseProgram } from "@clplay/cl-core";
import { useDriver } from "@clplay/cl-core/testing/drivers";
import { describe, expect, test } from "vitest";
import { kernelFolder } from "./testing/index.ts";
import { codeOf, folderWith, resultsOf } from "./testing/kernels.ts";
import { runKernel, withProgram } from "./testing/run.ts";
import { translator } from "./testing/translator.ts";

const { device } = useDriver("oclgrind");
const kernelWith = (parameters: string, body: string, members = "") =>
  codeOf({ "K.cs": `class K { ${members} public void Run(${parameters}) { ${body} } }` });

describe("arguments", () => {
  test.each([
    ["sbyte", "char", Int8Array.of(-100)],
    ["byte", "uchar", Uint8Array.of(200)],
    ["short", "short", Int16Array.of(-30_000)],
    ["ushort", "ushort", Uint16Array.of(60_000)],
    ["char", "ushort", Uint16Array.of(60_000)],
    ["int", "int", Int32Array.of(-2e9)],
    ["uint", "uint", Uint32Array.of(4e9)],
    ["long", "long", BigInt64Array.of(-(2n ** 62n))],
    ["ulong", "ulong", BigUint64Array.of(2n ** 63n)],
    ["float", "float", Float32Array.of(0.1)],
    ["double", "double", Float64Array.of(0.1)],
  ])("%s is %s", (type, cl, values) => {
    const code = kernelWith(`double[] o, ${type}[] array, ${type} scalar`, "o[0] = array[0]; o[1] = scalar;");
    expect(code).toContain(`kernel void Run(global double *o, global ${cl} *array, ${cl} scalar)`);
    const output = new Float64Array(2);
    runKernel(device, code, [output, values, { scalar: values }]);
    expect([...output]).toEqual([Number(values[0]), Number(values[0])]);
  });

  test("a bool takes one byte", () => {
    const flip = "void Flip(ref bool b) { b = !b; }";
    const code = kernelWith(
      "bool[] flags, bool on",
      "bool x = flags[0]; Flip(ref x); flags[1] = x ^ on; Flip(ref flags[2]);",
      flip,
    );
    const flags = Uint8Array.of(1, 0, 1);
    runKernel(device, code, [flags, { scalar: Uint8Array.of(1) }]);
    expect([...flags]).toEqual([1, 1, 0]);
  });

  test("keep their names ahead of a constant", () => {
    const code = kernelWith("int[] o, int N", "o[0] = N + K.N;", "const int N = 3;");
    const { build, program } = buildProgram(device, { kind: "source", text: code }, "-cl-kernel-arg-info");
    expect(JSON.stringify(build.kernels)).toContain('"name":"N"');
    if (program) releaseProgram(program);
  });
});

test.each([
  ["o[0] = 1.5f * MathF.PI + MathF.Max(o[1], 1e3f) + 0x1E5; /* double 1.5 */", "", false],
  ["o[0] = 1;", "const double UNUSED = 1;", false],
  ["o[0] = (float)(o[1] * 1.5);", "", true],
  ["o[0] = (float)(o[1] * 1e3);", "", true],
  ["o[0] = (float)Math.Sin(o[1]);", "", true],
  ["o[0] = (float)(o[1] * Math.PI);", "", true],
  ["o[0] = (float)(o[1] * R);", "const double R = 2;", true],
  ["o[0] = F;", "static double D = 0.1; static float F = (float)D;", true],
])("the fp64 pragma for %s %s: %s", (body, members, expected) => {
  const code = kernelWith("float[] o", body, members);
  expect(code.includes("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")).toBe(expected);
  withProgram(device, code);
});

describe("layout", () => {
  const CLASS = `// About the kernel.
class Scale : Base
{
    /// <summary>Entry.</summary>
    public void Run(float[] data, float gain)
    {
        int i = get_global_id(0); // Which one.

        /* Two
           lines. */
        if (data[i] > LIMIT)
        {
            // Too much.
            data[i] = Half(data[i] /* inner */);
        }
        else
        {
            data[i] *= gain;
            // Done.
        }
    }

    // Halves.
    float Half(float x) => x / 2;
}`;
  const BASE = "class Base {\n// The most.\nprotected const float LIMIT = 4; // volts\n}";
  const codeFor = (text: string) => codeOf({ "Scale.cs": text, "Base.cs": BASE });

  test("is readable, and keeps the comments", () => {
    expect(codeFor(CLASS)).toBe(`// About the kernel.

#pragma OPENCL FP_CONTRACT OFF // C# rounds a product before it adds.

// The most.
#define LIMIT 4.0f // volts

// Halves.
float Half(float x) {
    return x / 2.0f;
}

/// <summary>Entry.</summary>
kernel void Run(global float *data, float gain) {
    int i = (int)get_global_id(0); // Which one.

    /* Two
       lines. */
    if (data[i] > LIMIT) {
        // Too much.
        /* inner */
        data[i] = Half(data[i]);
    } else {
        data[i] *= gain;
        // Done.
    }
}
`);
    withProgram(device, codeFor(CLASS));
  });

  test.each([
    ["a BOM", `\uFEFF${CLASS}`],
    ["CRLF", CLASS.replaceAll("\n", "\r\n")],
    ["CR", CLASS.replaceAll("\n", "\r")],
    ["tabs", CLASS.replace(/^ {4}/gm, "\t")],
    ["braces at the ends of lines", CLASS.replace(/\n *\{/g, " {").replace(/\}\s*else/, "} else")],
    [
      "a signature on several lines",
      CLASS.replace("void Run(float[] data, float gain)", "void\nRun\n(\nfloat [ ] data,\nfloat gain\n)"),
    ],
    ["a file-scoped namespace", `namespace A.B;\n\n${CLASS}`],
    ["a namespace block", `namespace A.B\n{\n${CLASS.replace(/^/gm, "    ")}\n}`],
  ])("is the same with %s", (_, text) => expect(codeFor(text)).toBe(codeFor(CLASS)));

  test("comments cannot swallow code or draw warnings", () => {
    const body =
      "// C:\\temp\\\no[0] = 1; // what??/\no[1] = 2; // \\ \no[2] = 3; /* /* ??! *\\\n/ */ // x\u2028o[3] = 4;";
    expect(resultsOf(device, 4, body)).toEqual([1, 2, 3, 4]);
  });

  test("arithmetic that cannot overflow stays as written", () => {
    const body = "int i = get_global_id(0); for (int k = 0; k < 8; k++) n[i * n[0] + k] = (n[k] & 255) * k + 1;";
    expect(codeOf(folderWith(body))).toContain("n[i * n[0] + k] = (n[k] & 255) * k + 1;");
  });
});

test("every kind of generated kernel builds", () => {
  const { kernels, diagnostics } = translator.translate(kernelFolder(12));
  expect([kernels.length, diagnostics]).toEqual([12, []]);
  for (const { code = "none" } of kernels) withProgram(device, code);
});
