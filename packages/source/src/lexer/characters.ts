const BLANK = 1;
const LETTER = 2;
const DIGIT = 4;
const SINGLE = 8;
const MEMBERS: [RegExp, number][] = [
  [/[ \t\f\v\0]/, BLANK],
  [/[a-zA-Z_$]/, LETTER],
  [/\d/, DIGIT],
  [/[(),;[\]{}?~]/, SINGLE],
];

const ASCII = Uint8Array.from(
  { length: 128 },
  (_, code) => MEMBERS.find(([members]) => members.test(String.fromCharCode(code)))?.[1] ?? 0,
);
const UNICODE_BLANK = /[\u0085\u00A0\u1680\u180E\u2000-\u200A\u2028\u2029\u202F\u205F\u3000]/;
const BYTE_ORDER_MARK = 0xfeff;

const isAscii = (code: number, classes: number) => code < 128 && ((ASCII[code] as number) & classes) !== 0;
const isUnicodeBlank = (code: number) => UNICODE_BLANK.test(String.fromCharCode(code));

export const isLineEnd = (code: number) => code === 10 || code === 13;
export const isDigit = (code: number) => isAscii(code, DIGIT);
export const isLetter = (code: number) => isAscii(code, LETTER);
/** A punctuator that starts no longer one. */
export const isSingle = (code: number) => isAscii(code, SINGLE);
export const isBlank = (code: number) =>
  isAscii(code, BLANK) || (code >= 128 && (code === BYTE_ORDER_MARK || isUnicodeBlank(code)));

/** clang complains of a character such as “ in a name, but keeps it there. */
export const continuesName = (code: number) => isAscii(code, LETTER | DIGIT) || (code >= 128 && !isUnicodeBlank(code));
