/** MurmurHash3's last step. */
function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

/** Part of the document format: it must give the same numbers for ever, and in exported C. */
export const randomWord = (seed: number, index: number) => mix((mix(seed) + Math.imul(index + 1, 0x9e3779b9)) | 0);
