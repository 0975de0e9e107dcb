// Right kernels, put together by a seed from parts that each know some ways to go wrong. `/*!*/` marks a fault's line.
import { randomWord } from "@clplay/experiment/data";

export const ITEMS = 64;
export const GROUP = 16;

const SHARED = `#define AT(p, i) (p)[i]
typedef struct { int tag; float parts[3]; float weight; } Record;
`;

/** Each part takes `pick`, which chooses among forms, and `or`, which gives its second form if that kind of fault is planted, and marks the line unless told not to. */
const PARTS = {
  stencil: (pick, or) => {
    const at = or("bounds", pick("min(i + 1, n - 1)", "(i + 1) % n", "max(i - 1, 0)"), pick("i + 1", "i - 1", "2 * i"));
    return [
      `v += ${pick(`in[${at}]`, `*(in + (${at}))`, `AT(in, ${at})`, `load(in, ${at})`, `(i < 0 ? out : in)[${at}]`)};`,
    ];
  },
  walk: (pick, or) => [
    `for (global const float *p = in + ${pick(0, 3)}; p ${or("bounds", "<", "<=")} in + n; p++) v += *p;`,
  ],
  vectors: (pick, or) => {
    const width = pick(2, 4, 8);
    return [
      `v += vload${width}(${or("bounds", `i / ${width}`, "i")}, in).s1;`,
      `v += ((global const float${width} *)(in + ${or("alignment", width, 1)}))[i % 3].s0;`,
    ];
  },
  table: (pick, or) => {
    const length = pick(3, 5, 8);
    return [
      `float table[${length}];`,
      `for (int k = 0; k < ${length}${or("bounds", "", " + 1")}; k++) table[k] = in[k];`,
      `float more[${length}];`,
      `for (int k = ${or("uninitialised", 0, 1, false)}; k < ${length}; k++) more[k] = table[k];`,
      `out[i] = v += more[i % ${length}];${or("uninitialised", "", "")}`,
    ];
  },
  record: (pick, or) => [
    "Record r = {1, {1, 2, 3}, 4};",
    `r.parts[i % ${or("bounds", 3, 4)}] ${pick("=", "+=")} v;`,
    "v += r.parts[1];",
  ],
  accumulate: (pick, or) => [
    `float total${or("uninitialised", pick(" = 0", " = v"), "", false)};`,
    `for (int k = 0; k < ${pick(2, 7)}; k++) out[i] = total += in[k];${or("uninitialised", "", "")}`,
  ],
  exchange: (pick, or) => [
    pick("tile[l] = v;", "put(tile, l, v);", "*(tile + l) = v;"),
    or("races", "barrier(CLK_LOCAL_MEM_FENCE);", pick("", "barrier(CLK_GLOBAL_MEM_FENCE);"), false),
    `v += tile[${or("bounds", pick(`${GROUP - 1} - l`, `(l + 1) % ${GROUP}`, "l ^ 1"), "l + 1")}];${or("races", "", "")}`,
    "barrier(CLK_LOCAL_MEM_FENCE);",
  ],
  reduce: (pick, or) => [
    `${or("uninitialised", "", `if (l != ${pick(9, 15)}) `, false)}fresh[l] = v;`,
    `for (int s = ${GROUP / 2}; s > 0; s /= 2) {`,
    `${or("divergence", "", pick("if (l < s) ", "if (l >= s) break; "))}barrier(CLK_LOCAL_MEM_FENCE);`,
    `if (l < s) fresh[l] += fresh[l + s];${or("uninitialised", "", "")}`,
    "}",
    "if (l == 0) out[i] = fresh[0];",
  ],
  guard: (pick, or) => [
    `if (${or("divergence", pick("n < 0", "get_group_id(0) > 99"), pick("i >= n - 3", "l == 2"), false)}) return;`,
    `barrier(CLK_LOCAL_MEM_FENCE);${or("divergence", "", "")}`,
  ],
  histogram: (pick, or) => [
    `${or("races", `atomic_${pick("inc(&bins[i % 8])", "add(bins + i % 8, 2)")}`, pick("bins[i % 8]++", "bins[i % 8] += 2", "bins[i % 8] = i"))};`,
    `atomic_max(&bins[8 + i % ${or("bounds", 8, 9)}], i);`,
  ],
  neighbours: (pick, or) => [
    "spare[i] = v + i;",
    "barrier(CLK_GLOBAL_MEM_FENCE);",
    `v += spare[${or("races", "i ^ 1", pick(`(i + ${GROUP}) % n`, "n - 1 - i"))}];`,
  ],
  divide: (pick, or) => [`v += 99 ${pick("/", "%")} (${or("arithmetic", "l + 1", pick("l", "i - 7"))});`],
};

/** The same seed gives the same kernel with its fault and without. */
export function plantedKernel(seed, isFaulty) {
  let draws = 0;
  const pick = (...forms) => forms[randomWord(seed, draws++) % forms.length];
  const parts = [...new Set([0, 1, 2].map(() => pick(...Object.keys(PARTS))))];
  const [start, target] = [draws, parts[0]];
  const kinds = [];
  PARTS[target](pick, (kind) => kinds.push(kind));
  draws = start;
  const kind = kinds[randomWord(seed, 999) % kinds.length];
  const lines = parts.flatMap((part) => {
    const or = (wanted, right, wrong, marks = true) =>
      isFaulty && part === target && wanted === kind ? `${wrong}${marks ? "/*!*/" : ""}` : right;
    return ["{", ...PARTS[part](pick, or), "}"];
  });
  const source = `float load(global const float *p, int i) { return p[i]; }
void put(local float *p, int i, float v) { p[i] = v; }
kernel void k${seed}(global const float *in, global float *out, global float *spare, global int *bins, int n) {
local float tile[${GROUP}], fresh[${GROUP}];
int i = get_global_id(0), l = get_local_id(0);
float v = in[i];
${lines.join("\n")}
out[i] = v;
}`;
  return { seed, kind, source: source.replace(/\b(load|put)\(/g, `$1${seed}(`) };
}

/** One document that launches each kernel on buffers of its own, and the lines that are each kernel's. */
export function plantedDocument(kernels) {
  let text = SHARED;
  const [buffers, launches] = [{}, []];
  const placed = kernels.map((kernel) => {
    const first = text.split("\n").length;
    text += `${kernel.source}\n`;
    const args = Object.entries({ in: ITEMS, out: ITEMS, spare: ITEMS, bins: 16 }).map(([name, count]) => {
      const buffer = `${name}${kernel.seed}`;
      buffers[buffer] = {
        type: name === "bins" ? "int" : "float",
        count,
        init: { kind: name === "in" ? "ramp" : "zero" },
      };
      return { name, buffer };
    });
    launches.push({
      kernel: `k${kernel.seed}`,
      global: [ITEMS],
      local: [GROUP],
      args: [...args, { name: "n", value: ITEMS }],
    });
    const own = kernel.source.split("\n");
    return {
      ...kernel,
      first,
      last: first + own.length - 1,
      planted: first + own.findIndex((line) => line.includes("/*!*/")),
    };
  });
  return { document: { version: 1, main: "k.cl", files: { "k.cl": text }, buffers, launches }, placed };
}
