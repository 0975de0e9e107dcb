import {
  type Argument,
  type BufferSpec,
  imageKinds,
  type Kernel,
  type Launch,
  type Parameter,
  referenceWithin,
  type Setup,
} from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { entryOf } from "@clplay/protocol/records";
import { builtinLayout, product, uniformScalar } from "../data/index.ts";

export type ParameterKind = "buffer" | "image" | "local" | "sampler" | "value";

export function kindOf({ type, space }: Parameter): ParameterKind {
  if (/^image\dd\w*_t$/.test(type)) return "image";
  if (type === "sampler_t") return "sampler";
  return space === "private" ? "value" : space === "local" ? "local" : "buffer";
}

/** What a document must say of an image for this parameter, beside its shape. */
export const imageKindFor = ({ type }: Parameter) => imageKinds.find((kind) => type === `image${kind}_t`);

/** How many sizes the shape of an image of this type has. An array's last is its number of layers. */
export const imageDimensions = (type: string) => Number(type[5]) + Number(type.includes("_array"));

export const imageTypeOf = ({ image, shape }: Pick<BufferSpec, "image" | "shape">) =>
  `image${image?.kind ?? `${shape?.length ?? 2}d`}_t`;

/** The type of a value, or of what a pointer points to. A pointer to arrays points to their items. */
export const elementType = ({ type }: Pick<Parameter, "type">) =>
  type.replace(/\*$|\[\d+\]|\b(const|volatile|__global|__constant|__local)\b/g, "").trim();

/** For a pointer to arrays, the items of one. */
export const itemsPerElement = ({ type }: Parameter) => product(type.match(/(?<=\[)\d+/g)?.map(Number) ?? []);

/** Whether a buffer holds the scalars that a pointer points to. Nothing can be said of structs without the compiler. */
export function holdsSameScalars(type: string | undefined, parameter: Parameter): boolean {
  const [held, wanted] = [type ?? "", elementType(parameter)].map((name) => builtinLayout(name));
  if (kindOf(parameter) !== "buffer" || elementType(parameter) === "void") return true;
  return held && wanted ? uniformScalar(held) === uniformScalar(wanted) : true;
}

/** One that leaves both its type and its format to be proposed can be a buffer or an image. */
export const isMemoryFor = ({ image, type, propose }: BufferSpec, parameter: Parameter) =>
  kindOf(parameter) === "image" ? Boolean(image ?? (propose && !type)) : kindOf(parameter) === "buffer" && !image;

export const suits = (spec: BufferSpec, parameter: Parameter) =>
  isMemoryFor(spec, parameter) && holdsSameScalars(spec.type, parameter);

export const isWritable = (parameter: Parameter) =>
  kindOf(parameter) === "image" ? parameter.access !== "read_only" : parameter.space === "global" && !parameter.const;

export const describeParameter = (parameter: Parameter) => {
  const qualifier = {
    buffer: `${parameter.space} ${parameter.const ? "const " : ""}`,
    local: "local ",
    image: `${parameter.access} `,
    sampler: "",
    value: "",
  };
  return `${qualifier[kindOf(parameter)]}${parameter.type}`;
};

export function kindOfArgument(argument: Argument, buffers: Setup["buffers"]): ParameterKind {
  if (argument.buffer !== undefined) return entryOf(buffers, argument.buffer)?.image ? "image" : "buffer";
  return argument.localBytes !== undefined ? "local" : argument.sampler ? "sampler" : "value";
}

export const untoldParameters = ({ name, parameterCount }: Kernel) =>
  badInput(`The driver does not tell the parameters of ${name}. Give all ${parameterCount} arguments in a document.`);

/** Where a driver keeps no signatures, as some do for binaries, the document's arguments stand in for them. */
export function parametersOf(kernel: Kernel, { args = [] }: Launch, buffers: Setup["buffers"]): Parameter[] {
  if (kernel.parameters) return kernel.parameters;
  if (args.length !== kernel.parameterCount) throw untoldParameters(kernel);
  return args.map((argument, at) => {
    const kind = kindOfArgument(argument, buffers);
    const buffer = entryOf(buffers, argument.buffer);
    const name = argument.name ?? `arg${at}`;
    const type = {
      buffer: `${buffer?.type ?? "void"}*`,
      image: imageTypeOf(buffer ?? {}),
      local: "void*",
      sampler: "sampler_t",
      value: argument.type,
    }[kind];
    if (!type)
      throw badInput(`The driver does not tell the type of ${kernel.name}'s ${name}. Add "type" to that argument.`);
    const space = kind === "local" ? "local" : argument.buffer !== undefined ? "global" : "private";
    return { name, type, space, access: kind === "image" ? "read_write" : "none", const: false };
  });
}

/** The program's launches: those that run, and those that give a buffer its expected values. */
export const allLaunches = ({ launches, buffers }: Setup, referenceOf = referenceWithin) => [
  ...launches,
  ...Object.values(buffers).flatMap(({ expect }) => referenceOf(expect) ?? []),
];

/** With those of references that are programs of their own. */
export const launchesOfAnyProgram = (setup: Setup) => allLaunches(setup, (expect) => expect?.reference);

/** The types of a run whose layout only the compiler knows. */
export function typesToProbe(setup: Setup, kernels: Kernel[]): string[] {
  const used = new Set(allLaunches(setup).map(({ kernel }) => kernel));
  const parameters = kernels.filter(({ name }) => used.has(name)).flatMap((kernel) => kernel.parameters ?? []);
  const types = [
    ...parameters.filter((parameter) => !["image", "sampler"].includes(kindOf(parameter))).map(elementType),
    ...Object.values(setup.buffers).flatMap(({ type }) => type ?? []),
  ];
  return [...new Set(types)].filter((type) => !builtinLayout(type) && /^(?!queue_t$)[\w ()]+$/.test(type));
}
