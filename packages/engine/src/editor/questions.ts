import { launchesOfAnyProgram, setupOf } from "@clplay/experiment/plan";
import { isInside, nameWithin, readSource, statOf } from "@clplay/jobs/disk";
import { badInput, type ClDocument, ClplayError, isErrorOf, type TextRange } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { completionsAt, hoverText, offsetAt, spotAt, wantsCompletion } from "@clplay/source/assist";
import type { AtPlace } from "../language/service.ts";
import type { At } from "../language/symbols.ts";
import { unitOf } from "../language/unit.ts";
import { referencesOf, renamed, type Search, type Use } from "../language/uses.ts";
import { EditorProgram } from "./program.ts";
import type { EditorSession } from "./session.ts";
import { styleFor } from "./style.ts";

/** Where clangd is missing or busy, an editor does without. */
const orNothing = <Answer>(answer: Promise<Answer>) =>
  answer.catch((error: unknown) => {
    if (!(error instanceof ClplayError) || isErrorOf(error, "cancelled")) throw error;
    return undefined;
  });

const launchesIn = (document: ClDocument) => [
  ...launchesOfAnyProgram(setupOf(document)),
  ...(document.cases ?? []).flatMap(({ launches = [] }) => launches),
];

/** What can be asked about an open file. There is nothing for a file that is part of no program. */
export function questionsAbout(session: EditorSession, file: string, signal: AbortSignal) {
  const { tools, state, programs } = session;
  const { language } = tools;
  const [program, open] = [session.programOf(file), state.open.get(file)];
  if (!program || !open) return undefined;
  const { root, document } = program.project;
  const path = program.survey.files.get(file) ?? open.path;
  const name = nameWithin(root, path);
  const project = { ...program.project, document: { ...document, files: { ...document.files, [name]: open.text } } };
  const spotOf = ({ line, column }: At) => spotAt(open.text, offsetAt(open.text, line, column));
  const shown = (other: string) => (isInside(program.folder, other) ? nameWithin(program.folder, other) : other);

  const placeAt = async (at: At): Promise<AtPlace> => ({
    ...at,
    project,
    file: name,
    device: (await tools.targetOf(program)).device.id,
  });
  const ask = <Answer>(at: At, question: (place: AtPlace) => Promise<Answer>) => orNothing(placeAt(at).then(question));

  const readingOf = async (one: EditorProgram) => ({
    unit: unitOf(one.project, (await tools.targetOf(one)).device),
    fileOf: (other: string) => one.fileOf(other),
    origin: one.origin.path,
    defines: () => one.everyDefine(),
  });

  function wordAt(at: At) {
    const { kind, word, typed } = spotOf(at);
    if (!word || kind === "prose" || kind === "include") return undefined;
    const { line } = at;
    const column = at.column - typed.length;
    const range: TextRange = {
      startLineNumber: line,
      startColumn: column,
      endLineNumber: line,
      endColumn: column + word.length,
    };
    return { word, range, line, column };
  }

  const searchAt = async (at: At) => {
    const { word, line = 0, column = 0 } = wordAt(at) ?? {};
    if (!word) return undefined;
    programs.forgetDisk();
    const involved = new Map([[program.origin.path, program]]);
    function others(files: string[]) {
      const known = [...involved.values()];
      const paths = files.flatMap((one) => known.flatMap((owner) => owner.realPathOf(one) ?? []));
      const found = [...new Set(paths)].flatMap((one) => [...programs.with(one, session.origins)]);
      const fresh = found.filter((one) => !involved.has(one.origin.path) && involved.set(one.origin.path, one));
      return Promise.all(fresh.map(readingOf));
    }
    const run: Search["run"] = (unit, work) => language.run({}, unit, signal, work);
    return { involved, search: { name: word, at: { path, line, column }, own: await readingOf(program), others, run } };
  };

  /** Editors disagree on how to read these, and could write back other bytes than they read. */
  function checkEditable(other: string): void {
    if (state.open.has(other)) return;
    if (!statOf(other))
      throw badInput(`Nothing was renamed: the name is also in ${shown(other)}, which is no file of its own.`);
    const { latin1, mixed = "" } = readSource(other).format;
    if (latin1 || /\r(?!\n)/.test(mixed))
      throw badInput(`Nothing was renamed: ${shown(other)} is not UTF-8, or has lines that end in CR. Open it first.`);
  }

  return {
    commandLine: program.commandLine,
    wordAt,
    async complete(at: At, isTriggered: boolean) {
      const spot = spotOf(at);
      if (!wantsCompletion(spot, isTriggered)) return undefined;
      const answer = await ask(at, (place) => language.complete(place, signal));
      return { items: completionsAt(spot, answer), typed: spot.typed, incomplete: answer?.incomplete ?? false };
    },
    hover: async (at: At) => hoverText(spotOf(at), await ask(at, (place) => language.hover(place, signal))),
    signature: (at: At) => ask(at, (place) => language.signature(place, signal)),
    async definition(at: At) {
      const { places = [], outside = [] } = (await ask(at, (place) => language.definition(place, signal))) ?? {};
      return [...places, ...outside]
        .filter((place) => !program.isEmbedded(place.file))
        .map((place) => ({ file: program.fileOf(place.file), range: place.range }));
    },
    outline: async () => (await ask({ line: 1, column: 1 }, (place) => language.outline(place, signal)))?.symbols,
    format: async () =>
      (await language.format({ project, file: name, device: "" }, signal, styleFor(open.path, program))).edits,
    async references(at: At): Promise<Use[]> {
      const { search } = (await searchAt(at)) ?? {};
      const uses = search ? await referencesOf(search) : [];
      return uses.filter((use) => state.open.has(use.file) || statOf(use.file));
    },
    async rename(at: At, newName: string): Promise<{ uses: Use[]; warnings: string[] }> {
      const { search, involved } = (await searchAt(at)) ?? {};
      if (!search || !involved) throw badInput("There is no name here.");
      const uses = await renamed(search, newName, shown);
      for (const other of new Set(uses.map((use) => use.file))) checkEditable(other);
      const hasChanged = (one: EditorProgram) =>
        new EditorProgram(one.origin, state).survey.fingerprint !== one.survey.fingerprint;
      if ([...involved.values()].some(hasChanged))
        throw new ClplayError("stale", "Nothing was renamed, since the text changed meanwhile.");
      const { top } = programs.indexFor(open.path);
      const naming = [...involved.values()].filter(
        ({ origin }) =>
          origin.document &&
          launchesIn(origin.document).some(
            ({ kernel, args }) => kernel === search.name || args?.some((arg) => arg.name === search.name),
          ),
      );
      const warnings = [
        ...naming.map(
          ({ origin }) =>
            `${baseName(origin.path)} has a kernel or an argument called ${search.name}, and was not changed.`,
        ),
        ...(top === program.folder
          ? []
          : [`${program.folder} is too large or cannot be read, so only ${top} was searched.`]),
      ];
      return { uses, warnings: uses.length > 0 ? warnings : [] };
    },
  };
}

export type Questions = NonNullable<ReturnType<typeof questionsAbout>>;
