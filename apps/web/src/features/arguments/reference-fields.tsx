import type { Expect, Kernel } from "@clplay/protocol";
import { parseDefine, quoteWord, splitOptions } from "@clplay/source/options";
import { Captioned, Select } from "@/ui/fields.tsx";
import { ArgumentField } from "./setting.tsx";

interface Props {
  name: string;
  expect: Expect;
  kernels: Kernel[];
  /** The document's other files that may hold kernels. */
  sources: string[];
  onChange(changes: Expect): void;
}

/** The kernel that a buffer is checked against, and the program that it comes from. */
export function ReferenceFields({
  name,
  expect: { reference = [], source, defines = {} },
  kernels,
  sources,
  onChange,
}: Props) {
  const kernel = { label: `Reference for ${name}`, value: reference.at(-1)?.kernel ?? "" };
  function setKernel(chosen: string) {
    if (chosen) onChange({ reference: [...reference.slice(0, -1), { ...reference.at(-1), kernel: chosen }] });
  }
  const setDefines = (text: string) =>
    onChange({ defines: text ? Object.fromEntries(splitOptions(text).map(parseDefine)) : undefined });
  return (
    <>
      <Captioned caption="kernel" wide>
        {source ? (
          <ArgumentField {...kernel} onCommit={setKernel} />
        ) : (
          <Select {...kernel} options={kernels.map((one) => one.name)} onChange={setKernel} />
        )}
      </Captioned>
      {(source || sources.length > 0) && (
        <Captioned caption="in" wide>
          <Select
            label={`Source that checks ${name}`}
            value={source ?? ""}
            options={[["", "the main file"], ...sources]}
            onChange={(file) => onChange({ source: file || undefined })}
          />
        </Captioned>
      )}
      <Captioned caption="with defines" wide>
        <ArgumentField
          label={`Defines that check ${name}`}
          placeholder="the same"
          value={Object.entries(defines)
            .map(([define, value]) => quoteWord(`${define}=${value}`))
            .join(" ")}
          onCommit={setDefines}
        />
      </Captioned>
    </>
  );
}
