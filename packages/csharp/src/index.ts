export { toCSharpPlace } from "./place/index.ts";
export type { TranslatedKernel, Translation, Translator } from "./translation.ts";
export { loadTranslator } from "./translator.ts";
