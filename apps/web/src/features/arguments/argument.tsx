import { describeParameter, elementType, isWritable } from "@clplay/experiment/plan";
import { isValues, oneOrMany, sizeFrom } from "@clplay/experiment/typed";
import {
  type Argument,
  addressingModes,
  channelOrders,
  channelTypes,
  filterModes,
  type Parameter,
  type Setup,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import type { SetupEditor } from "@/state/setup-editor.ts";
import { Captioned, Checkbox, Select, TextField } from "@/ui/fields.tsx";
import { viewOptions } from "@/ui/view-names.ts";
import { ExpectFields } from "./expect-fields.tsx";
import { type BufferFieldsProps, InputFields } from "./input-fields.tsx";
import { sizesOrOpen, sizesText, valuesText } from "./text.ts";

function SizeFields({ name, spec: { image, type, count, shape }, set }: BufferFieldsProps) {
  function setSize(text: string) {
    const sizes = sizesOrOpen(text);
    set(sizes?.length === 1 && !image ? { count: sizes[0], shape: undefined } : { count: undefined, shape: sizes });
  }
  return (
    <>
      {image ? (
        <>
          <Captioned caption="Channels">
            <Select
              label={`Channels of ${name}`}
              value={image.order}
              options={channelOrders}
              onChange={(order) => set({ image: { ...image, order } })}
            />
          </Captioned>
          <Captioned caption="Channel type">
            <Select
              label={`Channel type of ${name}`}
              value={image.channelType}
              options={channelTypes}
              onChange={(channelType) => set({ image: { ...image, channelType } })}
            />
          </Captioned>
        </>
      ) : (
        <Captioned caption="Type">
          <TextField
            label={`Type of ${name}`}
            value={type ?? ""}
            onCommit={(text) => set({ type: text || undefined })}
          />
        </Captioned>
      )}
      <Captioned caption="Count or shape">
        <TextField
          label={`Size of ${name}`}
          placeholder="auto"
          value={shape ? sizesText(shape) : String(count ?? "")}
          onCommit={setSize}
        />
      </Captioned>
    </>
  );
}

function SamplerFields({ argument, set }: { argument: Argument; set(argument: Argument): void }) {
  const { name, sampler } = argument;
  const change = (changes: Argument["sampler"]) => set({ name, sampler: { ...sampler, ...changes } });
  return (
    <div className="fields">
      <Captioned caption="Addressing">
        <Select
          label={`Addressing of ${name}`}
          value={sampler?.addressing ?? "clamp_to_edge"}
          options={addressingModes}
          onChange={(addressing) => change({ addressing })}
        />
      </Captioned>
      <Captioned caption="Filter">
        <Select
          label={`Filter of ${name}`}
          value={sampler?.filter ?? "nearest"}
          options={filterModes}
          onChange={(filter) => change({ filter })}
        />
      </Captioned>
      <Checkbox checked={sampler?.normalized ?? false} onChange={(normalized) => change({ normalized })}>
        Normalized
      </Checkbox>
    </div>
  );
}

/** Text that is not numbers is taken for an expression of the defines and `step`. */
const scalarFrom = (name: string | undefined, text: string): Argument =>
  isValues(text) ? { name, value: oneOrMany(text) } : { name, expr: text };

interface ArgumentProps {
  launch: number;
  argument: Argument;
  parameter?: Parameter;
  setup: Setup;
  editor: SetupEditor;
}

export function ArgumentRow({ launch, argument, parameter, setup, editor }: ArgumentProps) {
  const { name = parameter?.name, buffer, localBytes, sampler, expr, value } = argument;
  const set = (changed: Argument) => editor.setArgument(launch, changed);
  const spec = entryOf(setup.buffers, buffer);
  const fields = typeof buffer === "string" &&
    spec && {
      name: buffer,
      spec,
      isUntyped: parameter && elementType(parameter) === "void",
      set: (changes: Partial<typeof spec>) => editor.setBuffer(launch, { name, buffer }, spec, changes),
    };
  // A name that is new makes a new buffer like this one; a known one is shared.
  const passBuffer = (other: string) =>
    other &&
    spec &&
    editor.setArgument(
      launch,
      { name, buffer: other },
      { [other]: entryOf(setup.buffers, other) ?? { ...spec, expect: undefined } },
    );
  return (
    <li className="argument">
      <div className="row">
        <span className="grow">
          <strong className="mono">{name}</strong>{" "}
          <span className="mono muted">{parameter && describeParameter(parameter)}</span>
        </span>
        {typeof buffer === "string" && (
          <TextField
            label={`Buffer for ${name}`}
            title="The buffer's name. Launches share a buffer by naming the same one."
            value={buffer}
            onCommit={passBuffer}
          />
        )}
        {localBytes !== undefined && (
          <TextField
            label={`Bytes for ${name}`}
            title="Bytes of local memory"
            value={String(localBytes)}
            onCommit={(text) => set({ name, localBytes: sizeFrom(text) })}
          />
        )}
        {(expr ?? value) !== undefined && (
          <TextField
            label={`Value of ${name}`}
            title="A number, a list, JSON for a struct, or an expression of the defines"
            value={expr ?? valuesText(value)}
            onCommit={(text) => set(scalarFrom(name, text))}
          />
        )}
      </div>
      {sampler && <SamplerFields argument={{ ...argument, name }} set={set} />}
      {fields && (
        <>
          <div className="fields">
            <SizeFields {...fields} />
            <Captioned caption="Draw as">
              <Select
                label={`Drawing of ${buffer}`}
                value={fields.spec.view ?? (fields.spec.image ? "image" : "table")}
                options={viewOptions}
                onChange={(view) => fields.set({ view })}
              />
            </Captioned>
          </div>
          <div className="fields">
            <InputFields {...fields} />
          </div>
          {(fields.spec.expect || (parameter && isWritable(parameter))) && (
            <div className="fields">
              <ExpectFields {...fields} kernels={editor.kernels} own={setup.launches[launch]?.kernel ?? ""} />
            </div>
          )}
        </>
      )}
    </li>
  );
}
