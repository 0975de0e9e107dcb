import { describeParameter, kernelNamed, kindOf, kindOfArgument } from "@clplay/experiment/plan";
import { sizesFrom } from "@clplay/experiment/typed";
import { referenceWithin } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { launchAt, nameOf, type Place } from "@/state/setup/own.ts";
import { numbered } from "@/ui/pieces.tsx";
import { PointerArgument } from "./pointer.tsx";
import { TextSetting } from "./setting.tsx";
import { ifGiven, sizesText } from "./text.ts";
import { LocalArgument, SamplerArgument, ValueArgument } from "./value.tsx";
import type { SetupView } from "./view.ts";

const SIZES = [
  ["global", "Global size", "auto"],
  ["local", "Local size", "driver's"],
  ["offset", "Offset", "0"],
] as const;

const ROWS = {
  buffer: PointerArgument,
  image: PointerArgument,
  local: LocalArgument,
  sampler: SamplerArgument,
  value: ValueArgument,
};

/** The parameters, or where the driver does not tell them or nothing is built yet, the document's arguments. */
function rowsOf({ own, editor }: SetupView, place: Place) {
  const { kernel = "", args = [] } = launchAt(own, place) ?? {};
  return (
    kernelNamed(editor.kernels, kernel)?.parameters?.map((parameter) => ({
      name: parameter.name,
      kind: kindOf(parameter),
      parameter,
    })) ??
    args.map((given, at) => ({
      name: nameOf(given, at),
      kind: kindOfArgument(given, own.buffers),
      parameter: undefined,
    }))
  );
}

function References({ view, buffer }: { view: SetupView; buffer: string }) {
  const launches = referenceWithin(entryOf(view.own.buffers, buffer)?.expect) ?? [];
  return numbered(launches).map(([at, { kernel }]) => (
    <details key={at} className="folded">
      <summary>Arguments of {kernel}</summary>
      <LaunchFields view={view} place={{ checks: buffer, at }} />
    </details>
  ));
}

/** A launch's sizes and arguments. */
export function LaunchFields({ view, place }: { view: SetupView; place: Place }) {
  const [own, planned] = [view.own, view.planned].map((setup) => launchAt(setup, place));
  const suffix = typeof place === "number" ? "" : ` in ${own?.kernel} for ${place.checks}`;
  const whose = typeof place === "number" && view.own.launches.length > 1 ? ` of launch ${place + 1}` : suffix;
  return (
    <>
      <div className="fields">
        {SIZES.map(([field, caption, placeholder]) => (
          <TextSetting
            key={field}
            caption={caption}
            label={caption + whose}
            placeholder={placeholder}
            own={sizesText(own?.[field])}
            proposed={sizesText(planned?.[field])}
            onChange={(text) => view.editor.setLaunch(place, { [field]: ifGiven(text, sizesFrom) })}
          />
        ))}
      </div>
      <ul>
        {rowsOf(view, place).map(({ name, kind, parameter }) => {
          const Row = ROWS[kind];
          return (
            <li key={`${own?.kernel} ${name}`} className="argument">
              <Row
                {...{ view, place, name, parameter, suffix }}
                heading={
                  <span className="grow">
                    <strong className="mono">{name}</strong>{" "}
                    <span className="mono muted">{parameter && describeParameter(parameter)}</span>
                  </span>
                }
                referenceFor={(buffer) => <References view={view} buffer={buffer} />}
              />
            </li>
          );
        })}
      </ul>
    </>
  );
}
