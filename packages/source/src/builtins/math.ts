import { RARE } from "./needs.ts";
import { type Builtin, each, functions } from "./table.ts";

const exact = functions({
  "gentype acos(gentype x)": "Arc cosine, in radians.",
  "gentype acosh(gentype x)": "Inverse hyperbolic cosine.",
  "gentype acospi(gentype x)": "acos(x) / π.",
  "gentype asin(gentype x)": "Arc sine, in radians.",
  "gentype asinh(gentype x)": "Inverse hyperbolic sine.",
  "gentype asinpi(gentype x)": "asin(x) / π.",
  "gentype atan(gentype x)": "Arc tangent, in radians.",
  "gentype atan2(gentype y, gentype x)": "Angle of the point (x, y), from −π to π.",
  "gentype atan2pi(gentype y, gentype x)": "atan2(y, x) / π.",
  "gentype atanh(gentype x)": "Inverse hyperbolic tangent.",
  "gentype atanpi(gentype x)": "atan(x) / π.",
  "gentype cbrt(gentype x)": "Cube root.",
  "gentype ceil(gentype x)": "Rounds up to a whole number.",
  "gentype copysign(gentype x, gentype y)": "The magnitude of x with the sign of y.",
  "gentype cos(gentype x)": "Cosine of x radians.",
  "gentype cosh(gentype x)": "Hyperbolic cosine.",
  "gentype cospi(gentype x)": "cos(π * x).",
  "gentype erf(gentype x)": "Gauss error function.",
  "gentype erfc(gentype x)": "1 − erf(x), accurate for large x too.",
  "gentype exp(gentype x)": "e to the power x.",
  "gentype exp2(gentype x)": "2 to the power x.",
  "gentype exp10(gentype x)": "10 to the power x.",
  "gentype expm1(gentype x)": "exp(x) − 1, accurate near zero too.",
  "gentype fabs(gentype x)": "Absolute value of a floating-point number.",
  "gentype fdim(gentype x, gentype y)": "x − y where that is positive, otherwise 0.",
  "gentype floor(gentype x)": "Rounds down to a whole number.",
  "gentype fma(gentype a, gentype b, gentype c)": "a * b + c with a single rounding.",
  "gentype fmax(gentype x, gentype y)": "The greater of x and y. If one is NaN, the other.",
  "gentype fmin(gentype x, gentype y)": "The lesser of x and y. If one is NaN, the other.",
  "gentype fmod(gentype x, gentype y)": "Remainder of x / y, with the sign of x.",
  "gentype fract(gentype x, gentype *whole)": "x − floor(x), always below 1. Stores floor(x) in whole.",
  "gentype frexp(gentype x, intn *exponent)": "Splits x into a mantissa of magnitude in [0.5, 1) and a power of 2.",
  "gentype hypot(gentype x, gentype y)": "sqrt(x * x + y * y), without overflow on the way.",
  "intn ilogb(gentype x)": "The binary exponent of x, as an integer.",
  "gentype ldexp(gentype x, intn k)": "x times 2 to the power k.",
  "gentype lgamma(gentype x)": "Natural logarithm of the gamma function's magnitude.",
  "gentype lgamma_r(gentype x, intn *sign)": "lgamma(x). Also stores the sign of the gamma function.",
  "gentype log(gentype x)": "Natural logarithm.",
  "gentype log2(gentype x)": "Logarithm to base 2.",
  "gentype log10(gentype x)": "Logarithm to base 10.",
  "gentype log1p(gentype x)": "log(1 + x), accurate near zero too.",
  "gentype logb(gentype x)": "The binary exponent of x, as a floating-point number.",
  "gentype mad(gentype a, gentype b, gentype c)": "a * b + c, where the device may trade accuracy for speed.",
  "gentype maxmag(gentype x, gentype y)": "Whichever of x and y is farther from zero.",
  "gentype minmag(gentype x, gentype y)": "Whichever of x and y is nearer to zero.",
  "gentype modf(gentype x, gentype *whole)": "The fraction of x, with its sign. Stores trunc(x) in whole.",
  "gentype nan(ugentype code)": "A quiet NaN, which may carry code in its mantissa.",
  "gentype nextafter(gentype x, gentype y)": "The representable neighbour of x on the side of y.",
  "gentype pow(gentype x, gentype y)": "x to the power y.",
  "gentype pown(gentype x, intn n)": "x to the integer power n.",
  "gentype powr(gentype x, gentype y)": "x to the power y, for x ≥ 0.",
  "gentype remainder(gentype x, gentype y)": "x − n * y, where n is the integer nearest to x / y.",
  "gentype remquo(gentype x, gentype y, intn *quotient)":
    "remainder(x, y). Also stores the quotient's sign and low 7 bits.",
  "gentype rint(gentype x)": "Rounds to the nearest whole number, ties to even.",
  "gentype rootn(gentype x, intn n)": "The nth root of x.",
  "gentype round(gentype x)": "Rounds to the nearest whole number, ties away from zero.",
  "gentype rsqrt(gentype x)": "1 / sqrt(x).",
  "gentype sin(gentype x)": "Sine of x radians.",
  "gentype sincos(gentype x, gentype *cosine)": "Returns sin(x) and stores cos(x).",
  "gentype sinh(gentype x)": "Hyperbolic sine.",
  "gentype sinpi(gentype x)": "sin(π * x).",
  "gentype sqrt(gentype x)": "Square root.",
  "gentype tan(gentype x)": "Tangent of x radians.",
  "gentype tanh(gentype x)": "Hyperbolic tangent.",
  "gentype tanpi(gentype x)": "tan(π * x).",
  "gentype tgamma(gentype x)": "The gamma function.",
  "gentype trunc(gentype x)": "Rounds toward zero to a whole number.",
});

const APPROXIMATED = {
  ...Object.fromEntries(
    "cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt tan"
      .split(" ")
      .map((name) => [`${name}(floatn x)`, `${name}(x)`]),
  ),
  "divide(floatn x, floatn y)": "x / y",
  "powr(floatn x, floatn y)": "powr(x, y)",
  "recip(floatn x)": "1 / x",
};

const approximate = each(APPROXIMATED, (call, value) => [
  ...functions({ [`floatn native_${call}`]: `Fast ${value}. Its accuracy and range depend on the device.` }),
  ...functions({ [`floatn half_${call}`]: `${value} on floats, accurate to at least 10 bits.` }, RARE),
]);

const common = functions({
  "gentype clamp(gentype x, gentype low, gentype high)": "Limits x to the range from low to high.",
  "gentype degrees(gentype angle)": "Converts radians to degrees.",
  "gentype max(gentype x, gentype y)": "The greater of x and y. Use fmax where one may be infinite or NaN.",
  "gentype min(gentype x, gentype y)": "The lesser of x and y. Use fmin where one may be infinite or NaN.",
  "gentype mix(gentype x, gentype y, gentype a)": "Blends linearly from x to y as a goes from 0 to 1.",
  "gentype radians(gentype angle)": "Converts degrees to radians.",
  "gentype sign(gentype x)": "1 for a positive x, −1 for a negative one, and 0 for zero or NaN.",
  "gentype smoothstep(gentype low, gentype high, gentype x)": "Eases from 0 to 1 as x goes from low to high.",
  "gentype step(gentype edge, gentype x)": "0 where x is below edge, otherwise 1.",
});

const geometric = functions({
  "float3 cross(float3 a, float3 b)": "Cross product. With 4 components, the result's w is 0.",
  "float dot(floatn a, floatn b)": "Dot product, for up to 4 components.",
  "float distance(floatn a, floatn b)": "length(a − b).",
  "float length(floatn v)": "Euclidean length, for up to 4 components.",
  "floatn normalize(floatn v)": "v scaled to length 1.",
  "float fast_distance(floatn a, floatn b)": "fast_length(a − b).",
  "float fast_length(floatn v)": "length(v) with the accuracy of half_sqrt.",
  "floatn fast_normalize(floatn v)": "normalize(v) with the accuracy of half_rsqrt.",
});

const PREDICATES = {
  "isequal(gentype x, gentype y)": "x == y",
  "isnotequal(gentype x, gentype y)": "x != y",
  "isgreater(gentype x, gentype y)": "x > y",
  "isgreaterequal(gentype x, gentype y)": "x >= y",
  "isless(gentype x, gentype y)": "x < y",
  "islessequal(gentype x, gentype y)": "x <= y",
  "islessgreater(gentype x, gentype y)": "x < y or x > y",
  "isordered(gentype x, gentype y)": "neither x nor y is NaN",
  "isunordered(gentype x, gentype y)": "x or y is NaN",
  "isfinite(gentype x)": "x is neither infinite nor NaN",
  "isinf(gentype x)": "x is infinite",
  "isnan(gentype x)": "x is NaN",
  "isnormal(gentype x)": "x is finite and neither zero nor subnormal",
  "signbit(gentype x)": "the sign bit of x is set",
};

const relational = [
  ...each(PREDICATES, (call, condition) =>
    functions({ [`igentype ${call}`]: `Whether ${condition}. True is 1 for a scalar and −1 in a vector.` }),
  ),
  ...functions({
    "int any(igentype x)": "1 if some component has its top bit set. For a scalar too, so any(1) is 0.",
    "int all(igentype x)": "1 if every component has its top bit set. For a scalar too, so all(1) is 0.",
    "gentype bitselect(gentype a, gentype b, gentype mask)": "Takes each bit from b where mask has a 1, else from a.",
    "gentype select(gentype a, gentype b, igentype c)": "c ? b : a. In a vector, each component's top bit decides.",
    "gentype shuffle(gentype x, ugentype mask)": "A vector of the components of x that mask indexes.",
    "gentype shuffle2(gentype x, gentype y, ugentype mask)": "Like shuffle, indexing x followed by y.",
  }),
];

export const math: Builtin[] = [...exact, ...approximate, ...common, ...geometric, ...relational];
