import { baseName, extensionOf } from "@clplay/protocol/paths";
import { withoutComments } from "../lexer/index.ts";

const KERNEL_FILES = new Set(["cl", "ocl", "opencl", "clc", "clcpp"]);
const HEADERS = new Set(["h", "clh", "hcl", "hpp", "inc", "inl"]);
const SKIPPED_FOLDERS = new Set(["node_modules", "obj"]);

export const isKernelFile = (name: string) => KERNEL_FILES.has(extensionOf(name));
export const isCSharpFile = (name: string) => extensionOf(name) === "cs";
export const isDocumentFile = (name: string) => extensionOf(name) === "json";
export const isSourceFile = (name: string) =>
  isKernelFile(name) || isCSharpFile(name) || HEADERS.has(extensionOf(name));

/** What opening a folder passes over: hidden files, packages and the C# compiler's own output. */
export const isSkipped = (name: string) =>
  name.split("/").some((part) => part.startsWith(".") || SKIPPED_FOLDERS.has(part));

export const hasKernel = (name: string, text: string) =>
  (isCSharpFile(name) ? /\bvoid\s+Run\s*\([^()]*\)\s*(\{|=>)/ : /\b(__)?kernel\b/).test(withoutComments(text));

/** The file of a folder that a user most likely wants to build. */
export function likelyMain(files: Record<string, string>): string | undefined {
  const names = Object.keys(files).sort((a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b));
  const buildable = names.filter((name) => isKernelFile(name) || isCSharpFile(name));
  return (
    buildable.find((name) => /^main\./i.test(baseName(name))) ??
    buildable.find((name) => hasKernel(name, files[name] ?? "")) ??
    buildable[0] ??
    names[0]
  );
}
