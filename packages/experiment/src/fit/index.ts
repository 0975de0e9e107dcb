export { Fitting, MOST_FITTING_RUNS } from "./fitting.ts";
export { type FitSubject, Guesses } from "./guesses.ts";
export * from "./outputs.ts";
export { type Look, type Stray, shareReached } from "./trial.ts";
export { withUnlikeInputs } from "./unlike.ts";
export { doubtOfSizes } from "./unlike-values.ts";
export { doubtOf, skippedMost } from "./wording.ts";
