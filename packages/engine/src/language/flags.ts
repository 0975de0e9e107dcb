import type { Device } from "@clplay/protocol";
import { type BuildOptions, defaultStandard, isHarmlessForClang } from "@clplay/source/options";

const STANDARD = /^-cl-std=(CL|cl)(1\.[012]|2\.0|3\.\d|C\+\+(1\.0|2021)?)$/;
/** Clang does not take these, or not with every value. */
const LEFT_OUT = /^-cl-(std=|no-subgroup-ifp)/;

/** Newer clang refuses these, and the older one inside many drivers only warns. */
const ONCE_WARNINGS = [
  "implicit-function-declaration",
  "implicit-int",
  "int-conversion",
  "incompatible-function-pointer-types",
  "incompatible-pointer-types",
];

/** What came after 3.0 is read as 3.0. */
function standardOf({ flags }: BuildOptions, device: Device): string {
  const standard = flags.findLast((flag) => STANDARD.test(flag)) ?? `-cl-std=${defaultStandard(device)}`;
  return standard.replace(/3\.\d$/, "3.0");
}

function describeDevice(device: Device, standard: string): string[] {
  const [, major = "1", minor = "2"] = /(\d)\.(\d)/.exec(device.version) ?? [];
  const hasFeatures = /3\.0|2021/.test(standard);
  const supported = [...device.extensions, ...(hasFeatures ? device.features : [])].filter((name) =>
    /^\w+$/.test(name),
  );
  return [
    `--target=${device.addressBits === 32 ? "spir" : "spir64"}`,
    // For this target, clang claims every extension and feature. So does Oclgrind's compiler, whatever its device lists.
    ...(device.type === "simulator"
      ? []
      : ["-U__SPIR__", "-Xclang", `-cl-ext=${["-all", ...supported.map((name) => `+${name}`)].join(",")}`]),
    // Clang has macros only for the extensions that change the language.
    ...supported.map((name) => `-D${name}=1`),
    `-D__OPENCL_VERSION__=${major}${minor}0`,
    device.images ? "-D__IMAGE_SUPPORT__=1" : "-U__IMAGE_SUPPORT__",
    ...(device.profile === "EMBEDDED_PROFILE" ? ["-D__EMBEDDED_PROFILE__=1"] : []),
  ];
}

/** Makes clang read a source as the device's compiler would. */
export function clangFlags(options: BuildOptions, device: Device): string[] {
  const standard = standardOf(options, device);
  return [
    "-xcl",
    standard,
    ...describeDevice(device, standard),
    "-nostdlibinc",
    "-ferror-limit=200",
    "-Wno-unknown-warning-option",
    ...ONCE_WARNINGS.map((warning) => `-Wno-error=${warning}`),
    // The driver has other warnings than this clang, so only the driver may make errors of them.
    ...options.flags
      .filter((flag) => isHarmlessForClang(flag) && !LEFT_OUT.test(flag) && flag !== "-Werror")
      .map((flag) => flag.replace(/^-Werror[=-]/, "-W")),
    ...[...options.defines].map(([name, value]) => `-D${name}=${value}`),
  ];
}
