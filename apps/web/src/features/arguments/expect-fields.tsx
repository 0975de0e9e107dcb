import { valueFrom, valuesFrom } from "@clplay/experiment/typed";
import { badInput, type Expect, expectKinds, hintFor, type Kernel, matchesHint } from "@clplay/protocol";
import { isKernelFile } from "@clplay/source/text";
import { Captioned, Select } from "@/ui/fields.tsx";
import { useDocument, usePage, useSelectedDevice, useSlice } from "../hooks.ts";
import { DataFileFields } from "./data-file-fields.tsx";
import { ReferenceFields } from "./reference-fields.tsx";
import { ArgumentField, ChoiceSetting, TextSetting } from "./setting.tsx";
import { ifGiven, valuesText } from "./text.ts";
import type { BufferFieldsProps } from "./view.ts";

const KINDS = [
  ["", "nothing"],
  ["values", "values"],
  ["file", "a file"],
  ["reference", "a kernel"],
  ["device", "a device"],
] as const;

export function ExpectFields({
  name,
  own: { expect },
  set,
  kernels,
  launched,
}: BufferFieldsProps & { kernels: Kernel[]; launched: string[] }) {
  const { pickDataFile } = usePage().files;
  const devices = useSlice("devices", (list) => list.devices);
  const selected = useSelectedDevice();
  const { files, main, defines } = useDocument((document) => document);
  const sources = Object.keys(files).filter((file) => file !== main && isKernelFile(file));
  const hasDefines = Object.keys(defines ?? {}).length > 0;
  const against = (source: Expect) =>
    set({ expect: { abs: expect?.abs, rel: expect?.rel, ulp: expect?.ulp, ...source } });
  async function choose(kind: (typeof KINDS)[number][0] = "") {
    const file = kind === "file" ? await pickDataFile() : undefined;
    const second = (kernels.find((other) => !launched.includes(other.name)) ?? kernels[1])?.name;
    const kernel = second ?? (sources.length > 0 || hasDefines ? launched[0] : undefined);
    const device = devices.find((other) => other !== selected);
    if (kind === "reference" && !kernel)
      throw badInput("Write a second kernel to check against, with the same parameter names.");
    if (kind === "device" && !device) throw badInput("There is no second device to check against.");
    if (kind === "") set({ expect: undefined });
    else if (kind === "values") against({ values: [] });
    else if (kind === "reference" && kernel) against({ reference: [{ kernel }] });
    else if (kind === "device" && device) against({ device: hintFor(device) });
    else if (file) against({ file });
  }
  const { device: hint, values, file } = expect ?? {};
  return (
    <>
      <ChoiceSetting<(typeof KINDS)[number][0]>
        caption="Expect"
        label={`Expectation for ${name}`}
        own={expectKinds.find((kind) => expect?.[kind] !== undefined)}
        proposed=""
        options={KINDS}
        onChange={choose}
      />
      {values && (
        <Captioned caption="values" wide>
          <ArgumentField
            label={`Expected values of ${name}`}
            value={valuesText(values)}
            onCommit={(text) => against({ values: valuesFrom(text) })}
          />
        </Captioned>
      )}
      {file && (
        <DataFileFields
          subject={`expectation for ${name}`}
          reference={{ file, format: expect?.format }}
          onPick={() => choose("file")}
          onChange={(chosen) => against({ ...chosen })}
        />
      )}
      {expect?.reference && (
        <ReferenceFields
          {...{ name, expect, kernels, sources }}
          onChange={(changes) => set({ expect: { ...expect, ...changes } })}
        />
      )}
      {hint && (
        <Captioned caption="device" wide>
          <Select
            label={`Where ${name} is run to compare`}
            value={devices.find((device) => matchesHint(device, hint))?.id ?? hint.name ?? ""}
            options={devices.map((device) => [device.id, device.name] as const)}
            onChange={(id) => against({ device: devices.filter((device) => device.id === id).map(hintFor)[0] })}
          />
        </Captioned>
      )}
      {expect &&
        (["abs", "rel", "ulp"] as const).map((kind) => (
          <TextSetting
            key={kind}
            caption={kind}
            label={`${kind} tolerance of ${name}`}
            placeholder="0"
            own={ifGiven(expect[kind], String)}
            onChange={(text) => set({ expect: { ...expect, [kind]: ifGiven(text, valueFrom) } })}
          />
        ))}
    </>
  );
}
