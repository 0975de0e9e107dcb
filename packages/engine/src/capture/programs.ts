import { sum } from "@clplay/experiment/data";
import { type DeviceHint, limits } from "@clplay/protocol";
import { decodeText } from "@clplay/source/text";
import { sha256 } from "../build/prepared-program.ts";
import type { Report } from "./reports.ts";
import { readUnit, type Unit, withSameBytes } from "./units.ts";

/** What a program was created from. */
interface Origin {
  text?: string;
  il?: Buffer;
  /** By the device's handle. */
  binaries: Map<bigint, Buffer>;
  /** Its specialization constants, which only the driver's binary holds. */
  constants: string;
}

/** One build, compilation or link of the application's. */
export interface SeenProgram extends Omit<Origin, "text"> {
  /** The same for the same code and options, in whichever process. */
  key: string;
  /** All of its code, if all is source. */
  units?: Unit[];
  options: string;
  device: DeviceHint;
  isLinked: boolean;
  /** Missing while the driver builds. */
  outcome?: { status: number; log: string };
}

const binariesIn = (report: Report) =>
  new Map(
    report.indices("binary").map((at) => [report.word("binaryDevice", at), report.bytes("binary", at) as Buffer]),
  );

/** Neither a source nor SPIR-V is sure to say it all. */
export const needsBinary = ({ isLinked, units, constants }: SeenProgram) =>
  (isLinked && units?.length !== 1) || constants !== "" || !!units?.some((unit) => unit.isGuessed || unit.problem);

/** About what it adds to a document. */
export const bytesOfProgram = ({ units = [], il, binaries, outcome }: SeenProgram) =>
  sum([
    Buffer.byteLength(JSON.stringify([units, outcome])),
    ...[il, ...binaries.values()].map((bytes) => bytes?.length ?? 0),
  ]);

/** Follows the application's programs from their creation to their builds. */
export class Programs {
  private readonly origins = new Map<string, Origin>();
  private readonly builds = new Map<string, SeenProgram>();
  private readonly failures = new Map<string, SeenProgram>();

  of = (report: Report) => this.builds.get(report.object("program"));

  /** Also those that the application's end cut short. */
  get failed(): SeenProgram[] {
    const unfinished = [...this.builds.values()].filter(({ outcome }) => !outcome);
    return [...new Map([...this.failures, ...unfinished.map((build) => [build.key, build] as const)]).values()];
  }

  created(report: Report): void {
    const source = report.textBytes("source");
    const text = source && withSameBytes(decodeText(source, "The source"));
    this.origins.set(report.object("program"), {
      text,
      il: report.bytes("il"),
      binaries: binariesIn(report),
      constants: "",
    });
    this.builds.delete(report.object("program"));
  }

  specialised(report: Report): void {
    const origin = this.origins.get(report.object("program"));
    if (origin) origin.constants += ` ${report.number("id")}=${report.bytes("value")?.toString("hex")}`;
  }

  building(report: Report): void {
    const { text, il, binaries = new Map(), constants = "" } = this.origins.get(report.object("program")) ?? {};
    const options = report.text("options") ?? "";
    const given = report
      .indices("inputName")
      .map((at) => [report.text("inputName", at), this.origins.get(report.object("input", at))?.text ?? ""]);
    const units =
      text === undefined
        ? undefined
        : [readUnit(text, options, report.text("folder") ?? "/", Object.fromEntries(given))];
    const code = units ? JSON.stringify(units) : [il ?? [], ...binaries.values()].flat().map(sha256).join() + options;
    const program = { units, il, binaries, constants, options, device: report.device, isLinked: false };
    this.builds.set(report.object("program"), { ...program, key: sha256(code + constants) });
  }

  linked(report: Report): void {
    const inputs = report.indices("input").map((at) => this.builds.get(report.object("input", at)));
    const isSource = inputs.length > 0 && inputs.every((input) => input?.units);
    this.origins.delete(report.object("program"));
    this.builds.set(report.object("program"), {
      key: sha256(JSON.stringify([inputs.map((input) => input?.key), report.text("options")])),
      units: isSource ? inputs.flatMap((input) => input?.units ?? []) : undefined,
      binaries: new Map(),
      constants: "",
      options: "",
      device: report.device,
      isLinked: true,
    });
  }

  built(report: Report): void {
    const program = this.of(report);
    if (!program) return;
    const logs = new Set(report.indices("log").map((at) => report.text("log", at)));
    program.outcome = { status: report.number("status"), log: [...logs].join("\n").slice(0, limits.logBytes) };
    if (program.outcome.status !== 0 && this.failures.size < limits.captureCount)
      this.failures.set(program.key, program);
  }

  gotBinaries(report: Report): void {
    const program = this.of(report);
    if (program) program.binaries = binariesIn(report);
  }
}
