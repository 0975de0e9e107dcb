import { formatOf } from "@clplay/experiment/data-files";
import { oneOrMany, valueFrom, valuesFrom } from "@clplay/experiment/typed";
import type { Init } from "@clplay/protocol";
import { Captioned } from "@/ui/fields.tsx";
import { usePage } from "../hooks.ts";
import { DataFileFields } from "./data-file-fields.tsx";
import { ArgumentField, ChoiceSetting, TextSetting } from "./setting.tsx";
import { ifGiven, valuesText } from "./text.ts";
import type { BufferFieldsProps } from "./view.ts";

const STARTS: Record<Exclude<Init["kind"], "file" | "values">, Init> = {
  zero: { kind: "zero" },
  constant: { kind: "constant", value: 1 },
  ramp: { kind: "ramp" },
  random: { kind: "random" },
};
const NUMBERS = { ramp: { start: "0", step: "1" }, random: { min: "0", max: "auto", seed: "0", bits: "24" } };

export function InputFields({ name, own, planned, isImage, set }: BufferFieldsProps) {
  const { pickDataFile } = usePage().files;
  const ownInit = own.init ?? (own.propose ? undefined : STARTS.zero);
  const init = ownInit ?? planned.init ?? STARTS.zero;
  // Values and files bring their own count, and a picture its own shape.
  const setSized = (sized: Init, dropsShape = sized.kind === "file" && formatOf(sized) === "png") =>
    set({ init: sized, count: undefined, ...(dropsShape && { shape: undefined }) });
  async function choose(kind?: Init["kind"]) {
    const file = kind === "file" ? await pickDataFile() : undefined;
    if (file) setSized({ kind: "file", file });
    else if (kind === "values") setSized({ kind, values: Array.from({ length: 12 }, (_, at) => at + 1) }, !isImage);
    else if (kind !== "file") set({ init: kind && STARTS[kind] });
  }
  const numbers = init.kind === "ramp" || init.kind === "random" ? Object.entries(NUMBERS[init.kind]) : [];
  return (
    <>
      <ChoiceSetting
        caption="Input"
        label={`Input of ${name}`}
        own={ownInit?.kind}
        proposed={init.kind}
        options={["zero", "constant", "ramp", "random", "values", "file"]}
        onChange={choose}
      />
      {numbers.map(([field, placeholder]) => (
        <TextSetting
          key={field}
          caption={field}
          label={`${field} of ${name}`}
          placeholder={placeholder}
          own={ifGiven(ownInit?.[field], String)}
          proposed={ifGiven(init[field], String)}
          onChange={(text) => set({ init: { ...init, [field]: ifGiven(text, valueFrom) } })}
        />
      ))}
      {init.kind === "constant" && (
        <TextSetting
          caption="value"
          label={`Constant of ${name}`}
          own={ownInit && valuesText(init.value)}
          proposed={valuesText(init.value)}
          onChange={(text) => set({ init: ifGiven(text, (given) => ({ ...init, value: oneOrMany(given) })) })}
        />
      )}
      {init.kind === "values" && (
        <Captioned caption="values" wide>
          <ArgumentField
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
