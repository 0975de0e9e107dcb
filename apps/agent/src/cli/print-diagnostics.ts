import { type Diagnostic, placeOf } from "@clplay/protocol";
import { print, styled } from "./terminal.ts";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

export const withUserNames = <Found extends Pick<Diagnostic, "file">>(
  diagnostics: Found[],
  userName: (file: string) => string,
) =>
  diagnostics.map((diagnostic) =>
    diagnostic.file === undefined ? diagnostic : { ...diagnostic, file: userName(diagnostic.file) },
  );

/** `file:line:column: severity: text`, which editors know how to follow. */
export function printDiagnostics(diagnostics: Diagnostic[], subject: string): void {
  for (const diagnostic of diagnostics) {
    const { severity, message, count = 1, hint } = diagnostic;
    print(
      styled("bold", `${placeOf(diagnostic) || subject}: `),
      styled(COLOURS[severity], `${severity}: `),
      message,
      count > 1 ? ` (${count} times)` : "",
    );
    if (hint) print(styled("dim", `  hint: ${hint}`));
  }
}
