import { isLibraryFunction, isReserved } from "../library/reserved.ts";

/**
 * In the order in which they get their wish. Users pass a kernel's arguments by name, so those come first.
 * Locals of one name share it as in C#; an `added` one lies where C# has none, and must differ from all in its function.
 */
const RANKS = ["argument", "global", "local", "added"] as const;

interface Wish {
  name: string;
  rank: (typeof RANKS)[number];
  owner?: object;
}

const PLACEHOLDER = /@(\d+)@/g;

const ascii = (name: string) =>
  name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/\W/gu, (letter) => `u${letter.codePointAt(0)?.toString(16).padStart(4, "0")}`);

/** Whether a name is free is known only once all the code exists. Until then, placeholders stand for the names. */
export class Names {
  private readonly wishes: Wish[] = [];

  request(name: string, rank: Wish["rank"], owner?: object): string {
    return `@${this.wishes.push({ name, rank, owner }) - 1}@`;
  }

  /** Code with the names as wished for, to measure it. */
  preview(code: string): string {
    return code.replace(PLACEHOLDER, (_, index) => this.wishes[Number(index)]?.name ?? "");
  }

  /** Settles the names for this code, and gives a function that fills them in. */
  settle(code: string): (line: string) => string {
    const inUse = new Set(code.match(/(?<![\w.'])[A-Za-z_]\w*/g));
    const wished = new Set(this.wishes.map(({ name }) => name));
    const shared = new Map<string, string>();
    const owners = new Map<string, Set<object | undefined>>();
    const settled = new Map<Wish, string>();

    const choose = ({ name, rank, owner }: Wish) => {
      const stem = ascii(name);
      const isBanned = isReserved(stem) || (rank === "global" && isLibraryFunction(stem));
      const isTaken = (text: string) =>
        inUse.has(text) || (rank === "added" ? owners.get(text)?.has(owner) : owners.has(text));
      let candidate = isBanned ? `${stem}_` : stem;
      for (let count = 2; isTaken(candidate) || (candidate !== name && wished.has(candidate)); count++) {
        candidate = `${stem}_${count}`;
      }
      return candidate;
    };

    for (const rank of RANKS) {
      for (const wish of this.wishes.filter((wish) => wish.rank === rank)) {
        const isShared = rank === "argument" || rank === "local";
        const name = (isShared && shared.get(wish.name)) || choose(wish);
        if (isShared) shared.set(wish.name, name);
        if (rank === "global") inUse.add(name);
        else owners.set(name, (owners.get(name) ?? new Set<object | undefined>()).add(wish.owner));
        settled.set(wish, name);
      }
    }
    return (line) => line.replace(PLACEHOLDER, (_, index) => settled.get(this.wishes[Number(index)] as Wish) ?? "");
  }
}
