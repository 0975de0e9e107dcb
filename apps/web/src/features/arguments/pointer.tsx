import { isWritable, kindOf } from "@clplay/experiment/plan";
import { sizeFrom } from "@clplay/experiment/typed";
import type { BufferSpec } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import type { ReactNode } from "react";
import { argumentOf, launchAt } from "@/state/setup/own.ts";
import { BufferFields } from "./buffer-fields.tsx";
import { ExpectFields } from "./expect-fields.tsx";
import { InputFields } from "./input-fields.tsx";
import { TextSetting } from "./setting.tsx";
import { ifGiven } from "./text.ts";
import type { ArgumentProps } from "./view.ts";

interface PointerProps extends ArgumentProps {
  heading: ReactNode;
  /** The launches that give this buffer its expected values. */
  referenceFor(buffer: string): ReactNode;
}

/** A buffer or an image. */
export function PointerArgument({ view, place, name, parameter, suffix, heading, referenceFor }: PointerProps) {
  const { editor } = view;
  const [own, planned] = [view.own, view.planned].map((setup) => argumentOf(launchAt(setup, place), name));
  const { buffer: given = name, offset } = own ?? planned ?? {};
  const buffer = given ?? name;
  const passed = { name, buffer };
  const isReference = typeof place !== "number";
  const ownSpec: BufferSpec = entryOf(view.own.buffers, buffer) ?? { propose: true };
  const isImage = parameter ? kindOf(parameter) === "image" : ownSpec.image !== undefined;
  const fields = {
    name: buffer,
    own: ownSpec,
    planned: entryOf(view.planned.buffers, buffer) ?? {},
    isImage,
    set: (changes: Partial<BufferSpec>) => editor.setBuffer(place, passed, changes),
  };
  // A reference shares the run's buffers, which have their fields there.
  const hasFields =
    given !== null &&
    !(isReference && view.planned.launches.some(({ args }) => args?.some((other) => other.buffer === buffer)));

  function pass(text?: string) {
    if (text && /^null$/i.test(text) && !isImage) editor.setNull(place, name, true);
    else if (text === undefined && given === null) editor.setNull(place, name, false);
    else if (text === undefined && isReference) editor.setArgument(place, name);
    else editor.passBuffer(place, passed, text ?? name);
  }
  return (
    <>
      <div className="row">
        {heading}
        <TextSetting
          label={`Buffer for ${name}${suffix}`}
          title={`The buffer's name${isImage ? "" : ", or NULL"}. Launches share a buffer by naming the same one.`}
          own={own && (isReference || own.buffer !== name) ? (given ?? "NULL") : undefined}
          proposed={given ?? "NULL"}
          onChange={pass}
        />
      </div>
      {(hasFields || (given !== null && offset !== undefined)) && (
        <div className="fields">
          {hasFields && <BufferFields {...fields} />}
          {!isImage && (
            <TextSetting
              caption="Offset"
              label={`Offset of ${name}${suffix}`}
              title="Where in the buffer the pointer starts, in elements"
              placeholder="0"
              own={ifGiven(own?.offset, String)}
              proposed={ifGiven(offset, String)}
              onChange={(text) => editor.setBuffer(place, passed, {}, { offset: ifGiven(text, sizeFrom) })}
            />
          )}
        </div>
      )}
      {hasFields && (
        <div className="fields">
          <InputFields {...fields} />
        </div>
      )}
      {hasFields && !isReference && (ownSpec.expect || !parameter || isWritable(parameter)) && (
        <>
          <div className="fields">
            <ExpectFields
              {...fields}
              kernels={editor.kernels}
              launched={view.own.launches.map(({ kernel }) => kernel)}
            />
          </div>
          {referenceFor(buffer)}
        </>
      )}
    </>
  );
}
