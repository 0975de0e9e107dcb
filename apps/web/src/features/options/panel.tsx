import { defaultStandard, standardOptions } from "@clplay/source/options";
import { Checkbox, Select } from "@/ui/fields.tsx";
import { Pairs } from "@/ui/pairs.tsx";
import { Scroller } from "@/ui/pieces.tsx";
import { useDocument, usePage, useSelectedDevice, useSlice, useVerdict } from "../hooks.ts";

/** Splits at spaces only outside quotes, and keeps each word as it was typed. */
const wordsOf = (options: string): string[] => options.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];

const STANDARD = "-cl-std=";

function StandardOptions() {
  const { drafts } = usePage();
  const words = wordsOf(useDocument(({ options }) => options ?? ""));
  const device = useSelectedDevice();
  const replace = (isOld: (word: string) => boolean, added?: string | false) =>
    drafts.typeIn({ options: [...words.filter((word) => !isOld(word)), ...(added ? [added] : [])].join(" ") });
  return (
    <div>
      <h3>Standard options</h3>
      <div className="option">
        <code>-cl-std</code>
        <Select
          label="Language version"
          value={words.findLast((word) => word.startsWith(STANDARD))?.slice(STANDARD.length) ?? ""}
          options={[
            ["", device ? `default: ${defaultStandard(device)}` : "default"],
            ...(device?.languageVersions ?? []),
          ]}
          onChange={(version) => replace((word) => word.startsWith(STANDARD), version && STANDARD + version)}
        />
      </div>
      {standardOptions.map(({ flag, summary, since }) => (
        <div key={flag} className="option">
          <Checkbox checked={words.includes(flag)} onChange={(isOn) => replace((word) => word === flag, isOn && flag)}>
            <code>{flag}</code>
          </Checkbox>
          <span className="muted">
            {summary}
            {since && ` Since OpenCL ${since}.`}
          </span>
        </div>
      ))}
    </div>
  );
}

function Watching() {
  const { preferences } = usePage();
  const isOn = useSlice("preferences", ({ watchesBounds }) => watchesBounds);
  return (
    <div className="option">
      <Checkbox checked={isOn} onChange={(watchesBounds) => preferences.set({ watchesBounds })}>
        Watch bounds
      </Checkbox>
      <span className="muted">Each run first holds the kernel's accesses against their objects.</span>
    </div>
  );
}

export function OptionsPanel() {
  const { drafts, optionsEditor } = usePage();
  const defines = useDocument((document) => document.defines);
  const platformOptions = useDocument((document) => document.platformOptions);
  const verdict = useVerdict();
  const asText = Object.fromEntries(Object.entries(defines ?? {}).map(([name, value]) => [name, String(value)]));
  return (
    <Scroller label="Defines and options" className="options">
      <div>
        <h3>Defines</h3>
        <Pairs
          noun="define"
          pairs={asText}
          placeholders={["NAME", "value, as in #define"]}
          firstValue="1"
          onChange={optionsEditor.setTable}
        />
        <h3>Options for one platform</h3>
        <Pairs
          noun="platform"
          pairs={platformOptions ?? {}}
          placeholders={["NVIDIA", "-cl-nv-maxrregcount=32"]}
          onChange={(pairs) => drafts.edit({ platformOptions: pairs })}
        />
        <h3>What the driver got</h3>
        <code>{verdict?.options || "Shown after a build."}</code>
        {verdict?.defineLines && (
          <>
            <p className="muted">And before the source, since drivers disagree on quoting:</p>
            <pre>{verdict.defineLines.join("\n")}</pre>
          </>
        )}
        <h3>Running</h3>
        <Watching />
      </div>
      <StandardOptions />
    </Scroller>
  );
}
