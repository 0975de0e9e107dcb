/** Starts the id of a target that code is compiled for with no device at hand. */
export const COMPILE_ONLY = "target:";

export const compileOnlyName = (id: string) =>
  id.startsWith(COMPILE_ONLY) ? id.slice(COMPILE_ONLY.length) : undefined;

export const describeCompileOnly = (name: string) =>
  `${name} is a compile-only target, so nothing can run on it. Choose a device for that.`;
