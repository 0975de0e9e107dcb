export const ARGUMENTS = [
  // On threads, clangd first publishes what an outdated preamble gives. In order, each answer is for the text just sent.
  "--sync",
  "--enable-config=false",
  "--compile_args_from=lsp",
  "--background-index=false",
  "--clang-tidy=false",
  "--pch-storage=memory",
  "--header-insertion=never",
  "--header-insertion-decorators=false",
  "--completion-style=bundled",
  "--limit-results=0",
  "--log=error",
];

export const CAPABILITIES = {
  textDocument: {
    publishDiagnostics: { relatedInformation: true },
    // Without the list, clangd has no kind for an enumerator or a struct.
    completion: { completionItemKind: { valueSet: Array.from({ length: 25 }, (_, at) => at + 1) } },
    documentSymbol: {
      hierarchicalDocumentSymbolSupport: true,
      symbolKind: { valueSet: Array.from({ length: 26 }, (_, at) => at + 1) },
    },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
    hover: { contentFormat: ["markdown"] },
  },
};

export const STYLE = `BasedOnStyle: LLVM
IndentWidth: 4
ColumnLimit: 120
BreakBeforeBraces: Custom
BraceWrapping: { AfterFunction: true }
AllowShortFunctionsOnASingleLine: None
SortIncludes: Never
BreakStringLiterals: false
`;
