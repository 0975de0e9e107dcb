import { extensionOf } from "@clplay/protocol/paths";
import { tokenize } from "../lexer/index.ts";

const HOST_CALL = /^(cl(CreateProgramWith|BuildProgram|GetPlatformIDs|EnqueueNDRangeKernel)|enqueueNDRangeKernel)/;
const OWN_FILE = "Give clplay the kernel's own file, or the text of its string.";

function isHostCode(text: string): boolean {
  let [last, beforeLast] = ["", ""];
  for (const { text: word, kind } of tokenize(text)) {
    if ((kind === "name" && HOST_CALL.test(word)) || `${beforeLast} ${last}${word}` === "int main(") return true;
    [last, beforeLast] = [word, last];
  }
  return false;
}

/** For a file that does not build: what it is, if it is one that lies beside kernels, and what to give in its place. */
export function describeOtherFile(name: string, text: string): string | undefined {
  if (extensionOf(name) === "sim")
    return `${name} is an Oclgrind simulation, not OpenCL C. Run the file that it names first, with --kernel, --global, --local and --arg.`;
  const isPython = extensionOf(name) === "py" || /^(import|from) (pyopencl|numpy|kernel_tuner)\b/m.test(text);
  if (isPython && /\bkernel_tuner\b/.test(text))
    return `${name} is a Kernel Tuner script, not OpenCL C. ${OWN_FILE} clplay tune sweeps its parameters.`;
  if (isPython) return `${name} is a Python host program, not OpenCL C. ${OWN_FILE}`;
  return isHostCode(text) ? `${name} is a C or C++ host program, not OpenCL C. ${OWN_FILE}` : undefined;
}
