/** The keywords of C, and the macros in lower case of compilers and system headers. */
const TAKEN = new Set(
  `alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false float
  for goto if inline int long nullptr register restrict return short signed sizeof static static_assert struct switch
  thread_local true typedef typeof typeof_unqual union unsigned void volatile while
  errno i386 linux math_errhandling mips pixel sparc stderr stdin stdout sun unix vector`.split(/\s+/),
);

/** The shapes of the other macros, such as `EOF`, `M_PI`, `st_mtime` and `cl_khr_icd`. */
const MAY_BE_MACRO = /^([A-Z]{3}|[A-Z]+_|(cl|ru|sa|si|st|sv|w)_)/;

/**
 * Turns the document's names into distinct identifiers. They are used only as members of a struct or after a prefix of
 * ours, so functions and variables of the C library cannot clash with them.
 */
export class Names {
  private readonly given = new Set<string>();

  for(name: string): string {
    const plain = name
      .slice(0, 40)
      .replace(/\W+/g, "_")
      .replace(/^_+|_+$/g, "")
      .replace(/^(?=\d)/, "n");
    const stem = plain || "unnamed";
    const ending = TAKEN.has(stem) || MAY_BE_MACRO.test(stem) ? "_" : "";
    let identifier = stem + ending;
    for (let copy = 2; this.given.has(identifier); copy++) identifier = `${stem}_${copy}${ending}`;
    this.given.add(identifier);
    return identifier;
  }
}
