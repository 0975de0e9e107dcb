import { Select } from "@/ui/fields.tsx";
import { useCSharpKernel, usePage, useSlice } from "../hooks.ts";

export function KernelPicker() {
  const { choose } = usePage().cSharp;
  const kernels = useSlice("cSharp", (state) => state.kernels);
  const chosen = useCSharpKernel();
  if (kernels.length === 0) return null;
  return (
    <Select
      label="Kernel"
      value={chosen?.name ?? ""}
      options={[...(chosen ? [] : [["", "Choose a kernel"] as const]), ...kernels.map(({ name }) => name)]}
      onChange={(value) => {
        const kernel = kernels.find(({ name }) => name === value);
        if (kernel) choose(kernel);
      }}
    />
  );
}
