export const GOOD = "kernel void good(global int *o) { o[get_global_id(0)] = 7; }\n";
export const CRASHES_COMPILER = "#pragma clang __debug crash\n";

/** Each macro is twice the one before. */
export const HANGS_COMPILER = `#define M0 1\n${Array.from({ length: 40 }, (_, at) => `#define M${at + 1} (M${at} + M${at})\n`).join("")}#if M40\n#endif\n`;

export const ENDLESS = "kernel void endless(volatile global int *out) { while (out[0] == 0) out[1] = 1; }\n";
