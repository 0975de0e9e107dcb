import type { ClDocument, Expect } from "@clplay/protocol";

/** A reference that is a program of its own. It keeps the buffers that it names, and none of their checks. */
export function referenceDocument(document: ClDocument, { source, defines, reference = [] }: Expect = {}): ClDocument {
  const named = Object.entries(document.buffers ?? {}).filter(([name]) =>
    reference.some(({ args }) => args?.some(({ buffer }) => buffer === name)),
  );
  return {
    ...document,
    main: source ?? document.main,
    defines: { ...document.defines, ...defines },
    buffers: Object.fromEntries(named.map(([name, { expect: _, ...spec }]) => [name, spec])),
    launches: reference,
    steps: undefined,
  };
}

/** The change to a document's buffers when its files get other names. */
export function withReferenceSources(
  { buffers }: ClDocument,
  named: (file: string) => string,
): Pick<ClDocument, "buffers"> {
  if (!Object.values(buffers ?? {}).some(({ expect }) => expect?.source)) return {};
  const renamed = Object.entries(buffers ?? {}).map(([name, spec]) => {
    const { expect } = spec;
    return [name, expect?.source ? { ...spec, expect: { ...expect, source: named(expect.source) } } : spec];
  });
  return { buffers: Object.fromEntries(renamed) };
}
