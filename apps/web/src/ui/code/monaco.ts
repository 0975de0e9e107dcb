import { loader } from "@monaco-editor/react";
import * as monaco from "monaco-editor/editor";
import { configuration, grammar } from "./grammar.ts";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/csharp/register";

export { monaco };

export const OPENCL = "opencl";

// Left to itself, the React wrapper would fetch Monaco from another host.
loader.config({ monaco });
self.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("./editor.worker.ts", import.meta.url), { type: "module" }),
};

monaco.languages.register({ id: OPENCL });
monaco.languages.setMonarchTokensProvider(OPENCL, grammar);
monaco.languages.setLanguageConfiguration(OPENCL, configuration);

const PALETTES = {
  light: {
    base: "vs",
    background: "#ffffff",
    gutter: "#6a737d",
    line: "#f4f6f8",
    keyword: "a1267c",
    type: "0a6b7c",
    builtin: "5b3fc0",
    constant: "9a4a00",
    string: "1a6e35",
    comment: "66707b",
  },
  dark: {
    base: "vs-dark",
    background: "#16191d",
    gutter: "#868f9a",
    line: "#1d2126",
    keyword: "e695cd",
    type: "62c8d8",
    builtin: "b4a4f5",
    constant: "f0b070",
    string: "8fd19e",
    comment: "8b95a1",
  },
} as const;

for (const [name, { base, background, gutter, line, ...tokens }] of Object.entries(PALETTES)) {
  const colours = { ...tokens, number: tokens.constant, "keyword.directive": tokens.keyword };
  monaco.editor.defineTheme(`clplay-${name}`, {
    base,
    inherit: true,
    rules: Object.entries(colours).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      "editor.background": background,
      "editorLineNumber.foreground": gutter,
      "editor.lineHighlightBackground": line,
      "editor.lineHighlightBorder": line,
    },
  });
}

export const editorOptions: monaco.editor.IStandaloneEditorConstructionOptions = {
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
  fontSize: 13,
  lineNumbersMinChars: 4,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  automaticLayout: true,
  fixedOverflowWidgets: true,
  padding: { top: 8 },
  // A number must not be broken at its point, nor a traced value from its name.
  wordWrapBreakAfterCharacters: " \t,;",
  wordWrapBreakBeforeCharacters: "",
  stickyScroll: { enabled: false },
  // Each of these goes through the whole file after every key.
  occurrencesHighlight: "off",
  colorDecorators: false,
  links: false,
  "semanticHighlighting.enabled": false,
  // A plain text area works with more screen readers and input tools.
  editContext: false,
  // Enter starts a new line, whatever the list shows. Tab takes a suggestion.
  acceptSuggestionOnEnter: "off",
  acceptSuggestionOnCommitCharacter: false,
  wordBasedSuggestions: "off",
};

/** For two editors side by side, which have little width each. */
export const wrapping = (wraps: boolean) =>
  ({
    wordWrap: wraps ? "on" : "off",
    wrappingIndent: "indent",
    // Monaco leaves its guides at the old rows when notes make a line wrap.
    guides: { indentation: !wraps },
  }) as const;
