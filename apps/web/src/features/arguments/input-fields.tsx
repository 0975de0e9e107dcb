import { formatOf } from "@clplay/experiment/data-files";
import { oneOrMany, valueFrom, valuesFrom } from "@clplay/experiment/typed";
import type { BufferSpec, Init } from "@clplay/protocol";
import { Captioned, Select, TextField } from "@/ui/fields.tsx";
import { usePage } from "../hooks.ts";
import { DataFileFields } from "./data-file-fields.tsx";
import { valuesText } from "./text.ts";

export interface BufferFieldsProps {
  name: string;
  spec: BufferSpec;
  /** Whether it is passed to a `void *`, for which `uchar` is only a proposal. */
  isUntyped?: boolean;
  set(changes: Partial<BufferSpec>): void;
}

const STARTS: Record<Exclude<Init["kind"], "file" | "values">, Init> = {
  zero: { kind: "zero" },
  constant: { kind: "constant", value: 1 },
  ramp: { kind: "ramp" },
  random: { kind: "random" },
};
const NUMBERS = { ramp: { start: "0", step: "1" }, random: { min: "0", max: "auto", seed: "0" } };

export function InputFields({ name, spec, isUntyped, set }: BufferFieldsProps) {
  const { pickDataFile } = usePage().files;
  const { init = { kind: "zero" } } = spec;
  // Values and files bring their own size.
  const setSized = (sized: Init) =>
    set({
      init: sized,
      count: undefined,
      ...(!spec.image && { shape: undefined }),
      ...(sized.kind === "file" && formatOf(sized) === "png" && { shape: undefined }),
      ...(sized.kind === "file" && isUntyped && spec.type === "uchar" && { type: "void" }),
    });
  async function choose(kind: Init["kind"]) {
    const file = kind === "file" ? await pickDataFile() : undefined;
    if (file) setSized({ kind: "file", file });
    else if (kind === "values") setSized({ kind, values: Array.from({ length: 12 }, (_, at) => at + 1) });
    else if (kind !== "file") set({ init: STARTS[kind] });
  }
  const numbers = init.kind === "ramp" || init.kind === "random" ? Object.entries(NUMBERS[init.kind]) : [];
  return (
    <>
      <Captioned caption="Input">
        <Select
          label={`Input of ${name}`}
          value={init.kind}
          options={["zero", "constant", "ramp", "random", "values", "file"]}
          onChange={choose}
        />
      </Captioned>
      {numbers.map(([field, placeholder]) => (
        <Captioned key={field} caption={field}>
          <TextField
            label={`${field} of ${name}`}
            placeholder={placeholder}
            value={String(init[field] ?? "")}
            onCommit={(text) => set({ init: { ...init, [field]: text === "" ? undefined : valueFrom(text) } })}
          />
        </Captioned>
      ))}
      {init.kind === "constant" && (
        <Captioned caption="value">
          <TextField
            label={`Constant of ${name}`}
            value={valuesText(init.value)}
            onCommit={(text) => set({ init: { ...init, value: oneOrMany(text) } })}
          />
        </Captioned>
      )}
      {init.kind === "values" && (
        <Captioned caption="values" wide>
          <TextField
            label={`Values of ${name}`}
            value={valuesText(init.values)}
            onCommit={(text) => setSized({ ...init, values: valuesFrom(text) })}
          />
        </Captioned>
      )}
      {init.kind === "file" && (
        <DataFileFields
          subject={`input of ${name}`}
          reference={init}
          onPick={() => choose("file")}
          onChange={(chosen) => setSized({ kind: "file", ...chosen })}
        />
      )}
    </>
  );
}
