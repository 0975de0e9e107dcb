import { identifierOf, Names } from "../program/names.ts";

/** The keywords of C and C++, and the macros in lower case of compilers and system headers. */
const TAKEN = new Set(
  `alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false float
  for goto if inline int long nullptr register restrict return short signed sizeof static static_assert struct switch
  thread_local true typedef typeof typeof_unqual union unsigned void volatile while
  and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept const_cast
  consteval constinit decltype delete dynamic_cast explicit export friend mutable namespace new noexcept not not_eq operator
  or or_eq private protected public reinterpret_cast requires static_cast template this throw try typeid typename using
  virtual wchar_t xor xor_eq
  errno i386 linux math_errhandling mips pixel sparc stderr stdin stdout sun unix vector`.split(/\s+/),
);

/** The shapes of the other macros, such as `EOF`, `M_PI`, `st_mtime` and `cl_khr_icd`. */
const MAY_BE_MACRO = /^([A-Z]{3}|[A-Z]+_|(cl|ru|sa|si|st|sv|w)_)/;

/**
 * These are used only as members of a struct or after a prefix of ours, so functions and variables of the C library
 * cannot clash with them.
 */
export const identifiers = () => new Names(identifierOf, (stem) => TAKEN.has(stem) || MAY_BE_MACRO.test(stem));
