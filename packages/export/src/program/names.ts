/** Letters, digits and single underscores, with no digit first. */
export const identifierOf = (name: string) =>
  name
    .slice(0, 40)
    .replace(/\W+/g, "_")
    .replace(/^_+|_+$/g, "")
    .replace(/^(?=\d)/, "n") || "unnamed";

/** Turns the document's names into distinct ones that a program can use. */
export class Names {
  private readonly given = new Set<string>();

  constructor(
    private readonly spell = identifierOf,
    private readonly isTaken: (stem: string) => boolean = () => false,
  ) {}

  for(name: string): string {
    const stem = this.spell(name);
    const ending = this.isTaken(stem) ? "_" : "";
    let distinct = stem + ending;
    for (let copy = 2; this.given.has(distinct); copy++) distinct = `${stem}_${copy}${ending}`;
    this.given.add(distinct);
    return distinct;
  }
}
