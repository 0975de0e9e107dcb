import fc from "fast-check";

export const SPLICES = ["\\\n", "\\\r\n", "\\\r", "\\\n\r", "\\ \t\n", "??/\n"];

/**
 * Pieces that change the meaning of their neighbours. None can make `^^`, `1$` or a splice before é, on which the
 * versions of clang differ.
 */
export const PIECES = [
  ..."\"'\\/*#%:<>=.+-&|!?(){};, \t\n\r@".split(""),
  ...["a", "L", "e", "p", "u8", "_", " $", "aé", " é", "1", "0x", "\\u00e9", "^ ", "/*", "*/", "//", "\r\n"],
  ...["??=", "??/", "??'=", "??<", "??!", "??", "%:", "<%", "%>", "..."],
  ...SPLICES,
];

export const hostileText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" })
  .map((parts) => parts.join(""));
