/** Messages mark code with a pair of backticks. One alone, as in a linker's `name', is text. */
const CODE = /(?<![\w`])`([^`\n]+)`(?![\w`])/g;

/** Every second part is code. */
export const splitAtCode = (message: string) => message.split(CODE);

/** For a tooltip, which can show only text. */
export const withQuotes = (message: string) => message.replace(CODE, "'$1'");
