import { sizesFrom } from "@clplay/experiment/typed";
import type { TuneSpec } from "@clplay/protocol";
import { useMemo } from "react";
import { SetupEditor } from "@/state/setup/editor.ts";
import { asLaunched } from "@/state/setup/own.ts";
import { Captioned, Select, TextField } from "@/ui/fields.tsx";
import { Pairs } from "@/ui/pairs.tsx";
import { numbered } from "@/ui/pieces.tsx";
import { useDocument, usePage, useSlice } from "../hooks.ts";

const listFrom = (text: string, separator: RegExp) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
const COMMA = /,(?![^(]*\))/;

export function SearchSpace() {
  const { drafts } = usePage();
  const kernels = useSlice("builds", (state) => state.kernels);
  const set = (changes: TuneSpec) => new SetupEditor(drafts, kernels).setSweep(changes);
  const document = useDocument((whole) => whole);
  const { tune: spec, launches } = useMemo(() => asLaunched(document, kernels), [document, kernels]);
  const defines = Object.fromEntries(
    Object.entries(spec?.defines ?? {}).map(([name, values]) => [name, values.join(", ")]),
  );
  const setDefines = (pairs: Record<string, string>) =>
    set({ defines: Object.fromEntries(Object.entries(pairs).map(([name, text]) => [name, listFrom(text, COMMA)])) });
  const setLocal = (text: string) =>
    set({
      local: text
        ? listFrom(text, COMMA).map((sizes) => listFrom(sizes, /×|(?<=[\d\s])x(?=[\d\s])/).flatMap(sizesFrom))
        : undefined,
    });
  return (
    <div className="padded">
      <Captioned caption="Defines to sweep, and their values" wide>
        <Pairs
          noun="swept define"
          pairs={defines}
          placeholders={["TILE", "8, 16, 32"]}
          firstValue="1, 2, 4"
          onChange={setDefines}
        />
      </Captioned>
      <div className="fields">
        <Captioned caption="Local sizes" wide>
          <TextField
            label="Local sizes to sweep"
            placeholder="all, or 8x8, 16x16"
            value={spec?.local?.map((sizes) => sizes.join("×")).join(", ") ?? ""}
            onCommit={setLocal}
          />
        </Captioned>
        <Captioned caption="Constraints" wide>
          <TextField
            label="Constraints"
            placeholder="TILE <= local0; …"
            value={spec?.constraints?.join("; ") ?? ""}
            onCommit={(text) => set({ constraints: listFrom(text, /;/) })}
          />
        </Captioned>
        <Captioned caption="Scratch" wide>
          <TextField
            label="Scratch buffers"
            placeholder="buffers that may differ"
            value={spec?.scratch?.join(", ") ?? ""}
            onCommit={(text) => set({ scratch: text ? listFrom(text, COMMA) : undefined })}
          />
        </Captioned>
        <Captioned caption="Budget">
          <TextField
            label="Most configurations"
            placeholder="100"
            value={String(spec?.budget ?? "")}
            onCommit={(text) => set({ budget: text ? Number(text) : undefined })}
          />
        </Captioned>
        {launches && launches.length > 1 && (
          <Captioned caption="Launch" wide>
            <Select
              label="Launch to sweep"
              value={String(spec?.launch ?? 0)}
              options={numbered(launches).map(([at, { kernel }]) => [String(at), `${at + 1}: ${kernel}`] as const)}
              onChange={(at) => set({ launch: Number(at) })}
            />
          </Captioned>
        )}
      </div>
    </div>
  );
}
