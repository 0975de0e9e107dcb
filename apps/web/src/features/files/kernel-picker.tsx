import { textFilesOf } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { hasKernel, isCSharpFile } from "@clplay/source/text";
import { useDeferredValue, useMemo } from "react";
import { Select } from "@/ui/fields.tsx";
import { useDocument, usePage } from "../hooks.ts";

export function KernelPicker() {
  const { chooseKernel } = usePage().files;
  const main = useDocument((document) => document.main);
  const files = useDeferredValue(useDocument((document) => document.files));
  const kernels = useMemo(
    () => Object.entries(textFilesOf({ files })).filter(([name, text]) => isCSharpFile(name) && hasKernel(name, text)),
    [files],
  );
  return (
    <Select
      label="Kernel"
      value={main}
      options={kernels.map(([name]) => [name, stemOf(name)] as const)}
      onChange={chooseKernel}
    />
  );
}
