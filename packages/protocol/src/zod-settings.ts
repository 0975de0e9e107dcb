import * as z from "zod";

// It must come before the first schema is made, at which zod would try `eval` and Firefox would log the page's refusal.
// The page's Content-Security-Policy forbids generated code, and compiling a parser costs more than one parse saves.
z.config({ jitless: true });
