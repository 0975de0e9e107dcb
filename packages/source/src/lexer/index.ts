export * from "./bodies.ts";
export * from "./directives.ts";
export { withLinesJoined } from "./joined-text.ts";
export type { Token, TokenKind } from "./lexer.ts";
export * from "./tokens.ts";
