import type { ClDocument } from "./schema.ts";
import { type Argument, type BufferSpec, hasOwnProgram, isPacked, type Launch } from "./setup.ts";

const isNewArgument = ({ buffer, offset, file }: Argument) => buffer === null || (offset ?? file) !== undefined;

const isNewLaunch = ({ args = [] }: Launch) => args.some(isNewArgument);

const isNewBuffer = ({ image, view, init, expect, propose }: BufferSpec) =>
  propose ||
  (init?.kind === "random" && init.bits !== undefined) ||
  image?.kind !== undefined ||
  isPacked(view) ||
  hasOwnProgram(expect) ||
  expect?.reference?.some(isNewLaunch);

/**
 * For a document that leaves the program: with the oldest format that can say it. An older clplay then opens all that it
 * can, and refuses what it would misread.
 */
export function withFormat(document: ClDocument): ClDocument {
  const { prelude = [], buffers = {}, launches = [], cases, kernelClass } = document;
  const isNew =
    (cases ?? kernelClass) !== undefined ||
    prelude.length > 0 ||
    launches.some(isNewLaunch) ||
    Object.values(buffers).some(isNewBuffer);
  return { ...document, version: isNew ? 2 : 1 };
}
