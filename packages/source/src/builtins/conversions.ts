import { RARE } from "./needs.ts";
import { type Builtin, each, functions } from "./table.ts";
import { ELEMENTS, WIDTHS } from "./types.ts";

const ROUNDINGS = {
  _rte: "to the nearest, ties to even",
  _rtz: "toward zero",
  _rtp: "toward +∞",
  _rtn: "toward −∞",
};

/** A function that rounds, followed by its four variants that name a rounding mode. */
function withRoundings(usual: string, variant: (suffix: string, rounding: string) => Builtin[]): Builtin[] {
  return [...variant("", usual), ...each(ROUNDINGS, variant).map((builtin) => ({ ...builtin, ...RARE }))];
}

const casts = each(ELEMENTS, (element, { isInteger, traits }) =>
  ["", ...WIDTHS].flatMap((width) => {
    const type = element + width;
    return [
      ...functions({ [`${type} as_${type}(gentype x)`]: `The bits of x read as ${type}. Sizes must match.` }, traits),
      ...withRoundings(isInteger ? ROUNDINGS._rtz : ROUNDINGS._rte, (suffix, rounding) => {
        const convert = (saturation: string, summary: string) =>
          functions({ [`${type} convert_${type}${saturation}${suffix}(gentype${width} x)`]: summary }, traits);
        return [
          ...convert("", `Converts x to ${type}, rounding ${rounding}.`),
          ...(isInteger ? convert("_sat", `Converts x to ${type}, rounding ${rounding}, clamped to its range.`) : []),
        ];
      }),
    ];
  }),
);

const addressCasts = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"].flatMap((type) =>
  functions({ [`${type} as_${type}(gentype x)`]: `The bits of x read as ${type}. Sizes must match.` }, RARE),
);

const vectorAccess = WIDTHS.flatMap((n) =>
  functions({
    [`gentype${n} vload${n}(size_t offset, const scalar *p)`]: `Reads ${n} values at p + ${n} * offset, which needs only a scalar's alignment.`,
    [`void vstore${n}(gentype${n} data, size_t offset, scalar *p)`]: `Writes ${n} values at p + ${n} * offset, which needs only a scalar's alignment.`,
  }),
);

function halfAccess(n: string, infix: "" | "a", place: string): Builtin[] {
  const halves = n ? `${n} halves` : "a half";
  return [
    ...functions({
      [`float${n} vload${infix}_half${n}(size_t offset, const half *p)`]: `Reads ${halves} as float${n} at ${place}.`,
    }),
    ...withRoundings(ROUNDINGS._rte, (suffix, rounding) =>
      functions({
        [`void vstore${infix}_half${n}${suffix}(float${n} data, size_t offset, half *p)`]: `Rounds ${rounding}, then writes ${halves} at ${place}.`,
      }),
    ),
  ];
}

export const conversions: Builtin[] = [
  ...casts,
  ...addressCasts,
  ...vectorAccess,
  ...halfAccess("", "", "p + offset"),
  ...WIDTHS.flatMap((n) => {
    const stride = n === "3" ? "4" : n;
    return [
      ...halfAccess(n, "", `p + ${n} * offset`),
      ...halfAccess(n, "a", `p + ${stride} * offset, which must be aligned to ${stride} halves`),
    ];
  }),
];
