import type { ClDocument, Expect, TestCase } from "@clplay/protocol";

/** A reference that is a program of its own. It keeps the buffers that it names, and none of their checks. */
export function referenceDocument(document: ClDocument, { source, defines, reference = [] }: Expect = {}): ClDocument {
  const named = Object.entries(document.buffers ?? {}).filter(([name]) =>
    reference.some(({ args }) => args?.some(({ buffer }) => buffer === name)),
  );
  return {
    ...document,
    ...(source !== undefined && source !== document.main && { main: source, kernelClass: undefined }),
    defines: { ...document.defines, ...defines },
    buffers: Object.fromEntries(named.map(([name, { expect: _, ...spec }]) => [name, spec])),
    launches: reference,
    steps: undefined,
  };
}

/** The change to a document's buffers and cases when its files get other names. */
export function withReferenceSources(
  { buffers, cases }: ClDocument,
  named: (file: string) => string,
): Pick<ClDocument, "buffers" | "cases"> {
  const hasSource = (specs: TestCase["buffers"] = {}) => Object.values(specs).some(({ expect }) => expect?.source);
  const renamed = <Spec extends { expect?: Expect | null }>(specs: Record<string, Spec> = {}): Record<string, Spec> =>
    Object.fromEntries(
      Object.entries(specs).map(([name, spec]) => {
        const { expect } = spec;
        return [name, expect?.source ? { ...spec, expect: { ...expect, source: named(expect.source) } } : spec];
      }),
    );
  return {
    ...(hasSource(buffers) && { buffers: renamed(buffers) }),
    ...(cases?.some((one) => hasSource(one.buffers)) && {
      cases: cases.map((one) => (one.buffers ? { ...one, buffers: renamed(one.buffers) } : one)),
    }),
  };
}
