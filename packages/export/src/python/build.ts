import type { Device } from "@clplay/protocol";
import type { Outline } from "../program/outline.ts";
import { type BuildFolder, DEFINE_LINES, describeOtherValue, type OptionPart } from "../program/recipe.ts";
import type { Arrays } from "./arrays.ts";
import { block, call, comment, dictionary, list, literal, longLiteral } from "./text.ts";

const definesOf = (defines: Iterable<[string, string]>) =>
  dictionary([...defines].map(([name, value]) => [name, literal(value)]));

/** PyOpenCL does not tell a platform's ICD suffix. Most are a part of its name; these are the others. */
const NAMES_BY_SUFFIX = [
  ["pocl", "portable computing language"],
  ["mesa", "clover"],
  ["mesa", "rusticl"],
  ["qcom", "qualcomm"],
];

function isOn(key: string, { suffix, platform }: Device): string {
  const known = [...NAMES_BY_SUFFIX, [suffix.toLowerCase(), platform.toLowerCase()]];
  const names = known.flatMap(([own, name = ""]) => (own === key && !name.includes(key) ? name : []));
  return [...new Set([key, ...names])].map((name) => `${literal(name)} in platform`).join(" or ");
}

/** Gives `options` and `defines` as they are on the device that the script runs on. */
function byPlatform({ recipe: { parts }, context, usedDefines }: Outline): string[] {
  const adding = ({ words, defines }: OptionPart) => [
    ...(words.length > 0 ? [`options += ${list(words.map(literal))}`] : []),
    ...(defines.size > 0 ? [`defines.update(${definesOf(defines)})`] : []),
  ];
  // Sizes are numbers in the script, so it must not run where a define that they came from is another.
  const guards = [...usedDefines]
    .filter((name) => parts.some(({ platform, defines }) => platform !== undefined && defines.has(name)))
    .flatMap((name) =>
      block(`if defines.get(${literal(name)}) != ${literal(context.scope(name) ?? "")}`, [
        call("sys.exit", literal(describeOtherValue(name))),
      ]),
    );
  return [
    "platform = device.platform.name.lower()",
    "options, defines = [], {}",
    ...parts.flatMap((part) =>
      part.platform === undefined || adding(part).length === 0
        ? adding(part)
        : block(`if ${isOn(part.platform, context.device)}`, adding(part)),
    ),
    ...guards,
  ];
}

function optionsCode(outline: Outline): string[] {
  const { parts, program } = outline.recipe;
  const hasLines = "folder" in program && program.folder.hasDefineLines;
  const areOptions = !hasLines && !("binary" in program);
  if (parts.some(({ platform }) => platform !== undefined))
    return [
      ...byPlatform(outline),
      ...(areOptions ? ['options += [f"-D{name}={value}" for name, value in defines.items()]'] : []),
    ];
  const defines = new Map(parts.flatMap((part) => [...part.defines]));
  const words = [
    ...parts.flatMap((part) => part.words),
    ...(areOptions ? [...defines].map(([name, value]) => `-D${name}=${value}`) : []),
  ];
  return [`options = ${list(words.map(literal))}`, ...(hasLines ? [`defines = ${definesOf(defines)}`] : [])];
}

/** PyOpenCL's own cache would hide the log, and may not notice a changed header. */
const BUILD = "build(options, cache_dir=False)";

function inFolder({ folders, links, files, includes, hasDefineLines }: BuildFolder): string[] {
  const empty = folders.filter((folder) => ![...files.keys()].some((path) => path.startsWith(`${folder}/`)));
  return [
    ...(hasDefineLines
      ? [comment(DEFINE_LINES), 'source = "".join(f"#define {name} {value}\\n" for name, value in defines.items())']
      : []),
    `source ${hasDefineLines ? "+=" : "="} ${literal(includes)}`,
    ...block("with among(FILES) as folder", [
      ...empty.map((folder) => `os.makedirs(${literal(folder)}, exist_ok=True)`),
      ...[...links].map(([folder, link]) => `os.symlink(${literal(folder)}, ${literal(link)})`),
      comment("This is new each time, since a driver's cache may not notice that a header has changed."),
      'source += f"// {os.path.basename(folder)}\\n"',
      `program = cl.Program(context, source).${BUILD}`,
    ]),
  ];
}

/** The sources as constants, and the function `build`. */
export function buildCode(outline: Outline, arrays: Arrays): { sources: string[]; build: string[] } {
  const { program } = outline.recipe;
  const entries = "folder" in program ? [...program.folder.files] : [];
  const sources =
    "source" in program
      ? [`SOURCE = ${longLiteral(program.source)}`]
      : entries.length > 0
        ? ["FILES = {", ...entries.map(([path, text]) => `    ${literal(path)}: ${longLiteral(text)},`), "}"]
        : [];
  const building =
    "folder" in program
      ? inFolder(program.folder)
      : "source" in program
        ? [`program = cl.Program(context, SOURCE).${BUILD}`]
        : [
            comment("A binary fits only the device and the driver version that made it."),
            `binary = ${arrays.data(program.binary)}`,
            "program = cl.Program(context, [device], [binary.tobytes()]).build(options)",
          ];
  const build = block("def build(device)", [
    '"""Returns a queue on the device, and the kernels by name."""',
    "context = cl.Context([device])",
    ...optionsCode(outline),
    ...building,
    comment("PoCL puts a prefix before a kernel that has a built-in's name."),
    'kernels = {each.function_name.removeprefix("_cl_"): each for each in program.all_kernels()}',
    "return cl.CommandQueue(context), kernels",
  ]);
  return { sources, build };
}
