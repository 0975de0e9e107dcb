import { scopeOf } from "@clplay/experiment/expression";
import { scalarFrom, sizeFrom } from "@clplay/experiment/typed";
import { type Argument, addressingModes, filterModes, type Sampler } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import { FileUp } from "lucide-react";
import type { ReactNode } from "react";
import { argumentOf, launchAt } from "@/state/setup/own.ts";
import { IconButton } from "@/ui/button.tsx";
import { usePage } from "../hooks.ts";
import { DataFileFields } from "./data-file-fields.tsx";
import { ChoiceSetting, TextSetting } from "./setting.tsx";
import { ifGiven, valuesText } from "./text.ts";
import type { ArgumentProps } from "./view.ts";

type Props = ArgumentProps & { heading: ReactNode };

function partsOf({ view, place, name, suffix }: ArgumentProps) {
  const [own, planned] = [view.own, view.planned].map((setup) => argumentOf(launchAt(setup, place), name));
  const set = (argument?: Argument) => view.editor.setArgument(place, name, argument);
  return { own, planned, set, subject: name + suffix };
}

const textOf = ({ expr, file, value }: Argument = {}) => expr ?? file ?? ifGiven(value, valuesText);

/** A scalar, a vector or a struct. */
export function ValueArgument(props: Props) {
  const { drafts, files } = usePage();
  const { own, planned, set, subject } = partsOf(props);
  const { name, parameter = { name, type: own?.type ?? "" } } = props;
  const read = (text: string) => scalarFrom(text, parameter, scopeOf(optionsOf(drafts.document()).defines));
  async function pick() {
    const file = await files.pickDataFile();
    if (file) set({ file });
  }
  return (
    <>
      <div className="row">
        {props.heading}
        <span className="on-demand">
          <IconButton label={`Read ${subject} from a file`} icon={FileUp} onClick={pick} />
        </span>
        <TextSetting
          label={`Value of ${subject}`}
          title="A number, a list, JSON for a struct, or an expression of the defines"
          own={textOf(own)}
          proposed={textOf(planned)}
          onChange={(text) => set(ifGiven(text, read))}
        />
      </div>
      {own?.file !== undefined && (
        <div className="fields">
          <DataFileFields
            subject={`value of ${subject}`}
            reference={{ file: own.file, format: own.format }}
            onPick={pick}
            onChange={(chosen) => set({ ...chosen })}
          />
        </div>
      )}
    </>
  );
}

export function LocalArgument(props: Props) {
  const { own, planned, set, subject } = partsOf(props);
  return (
    <div className="row">
      {props.heading}
      <TextSetting
        label={`Bytes for ${subject}`}
        title="Bytes of local memory"
        own={ifGiven(own?.localBytes, String)}
        proposed={ifGiven(planned?.localBytes, String)}
        onChange={(text) => set(ifGiven(text, (bytes) => ({ localBytes: sizeFrom(bytes) })))}
      />
    </div>
  );
}

export function SamplerArgument(props: Props) {
  const { own, planned, set, subject } = partsOf(props);
  const { addressing = "clamp_to_edge", filter = "nearest", normalized = false } = (own ?? planned)?.sampler ?? {};
  function change(changes: Sampler) {
    const sampler = { ...own?.sampler, ...changes };
    set(Object.values(sampler).some((field) => field !== undefined) ? { sampler } : undefined);
  }
  const coordinates = (isNormalized: boolean) => (isNormalized ? "normalized" : "pixels");
  return (
    <>
      <div className="row">{props.heading}</div>
      <div className="fields">
        <ChoiceSetting
          caption="Addressing"
          label={`Addressing of ${subject}`}
          own={own?.sampler?.addressing}
          proposed={addressing}
          options={addressingModes}
          onChange={(chosen) => change({ addressing: chosen })}
        />
        <ChoiceSetting
          caption="Filter"
          label={`Filter of ${subject}`}
          own={own?.sampler?.filter}
          proposed={filter}
          options={filterModes}
          onChange={(chosen) => change({ filter: chosen })}
        />
        <ChoiceSetting
          caption="Coordinates"
          label={`Coordinates of ${subject}`}
          own={ifGiven(own?.sampler?.normalized, coordinates)}
          proposed={coordinates(normalized)}
          options={["pixels", "normalized"]}
          onChange={(chosen) => change({ normalized: chosen && chosen === "normalized" })}
        />
      </div>
    </>
  );
}
