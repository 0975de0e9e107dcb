import { Hammer, Play, ShieldCheck, Square } from "lucide-react";
import { DeviceSelect } from "@/features/devices/select.tsx";
import { useDocument, useIsConnected, usePage, useSelectedDevice, useSlice } from "@/features/hooks.ts";
import { Button } from "@/ui/button.tsx";
import { Checkbox } from "@/ui/fields.tsx";
import { MODIFIER } from "./shortcuts.tsx";

function CancelButton() {
  const { jobs } = usePage();
  const isBusy = useSlice("jobs", ({ running }) => running.length > 0);
  return (
    <Button icon={Square} className="cancel" disabled={!isBusy} title={`${MODIFIER}+.`} onClick={jobs.cancelAll}>
      Cancel
    </Button>
  );
}

export function Toolbar() {
  const { preferences, optionsEditor, builds, runs } = usePage();
  const options = useDocument((document) => document.options ?? "");
  const isLive = useSlice("preferences", ({ buildsAsYouType }) => buildsAsYouType);
  const device = useSelectedDevice();
  const disabled = !useIsConnected() || !device;
  return (
    <div className="toolbar">
      <DeviceSelect />
      <input
        className="input mono grow"
        aria-label="Build options"
        placeholder="Build options"
        spellCheck={false}
        autoComplete="off"
        value={options}
        onChange={(event) => optionsEditor.type(event.target.value)}
      />
      <div className="row">
        <Checkbox
          title="Build after each change"
          checked={isLive}
          onChange={(buildsAsYouType) => preferences.set({ buildsAsYouType })}
        >
          As you type
        </Checkbox>
        <Button icon={Hammer} disabled={disabled} title={`${MODIFIER}+Enter`} onClick={builds.buildNow}>
          Build
        </Button>
        <Button
          icon={Play}
          look="primary"
          disabled={disabled}
          title={`${MODIFIER}+Shift+Enter`}
          onClick={() => runs.run()}
        >
          Run
        </Button>
        <Button
          icon={ShieldCheck}
          disabled={disabled}
          title="Find data races, uninitialised reads, barrier divergence and more, on this device"
          onClick={() => runs.run(true)}
        >
          Check
        </Button>
        <CancelButton />
      </div>
    </div>
  );
}
