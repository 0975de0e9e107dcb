import type { Diagnostic } from "@clplay/protocol";
import type { LoggedPlace } from "../places/locator.ts";

/** One message of a build log, still in the driver's terms. */
export interface Entry {
  severity: Diagnostic["severity"] | "remark";
  message: string;
  place?: LoggedPlace;
  /** Where the text is written, when the place is the use of a macro. */
  spelling?: LoggedPlace;
  /** The `#include` lines that lead to the place, outermost first. */
  includes?: LoggedPlace[];
  /** The source line that the log repeats, and the width of the `^~~~` under it. */
  echo?: string;
  width?: number;
  /** The symbol that the linker missed. */
  symbol?: string;
  /** The message goes on in the indented lines that follow. */
  wraps?: boolean;
}
