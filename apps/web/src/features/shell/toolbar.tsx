import { Hammer, Play, ShieldCheck, Square } from "lucide-react";
import { useIsConnected } from "@/agent/connection.ts";
import { cancelAll, useJobs } from "@/agent/jobs.ts";
import { Button } from "@/ui/button.tsx";
import { Checkbox } from "@/ui/fields.tsx";
import { reporting } from "@/ui/notices.tsx";
import { buildNow } from "../build/store.ts";
import { DeviceSelect } from "../devices/select.tsx";
import { useSelectedDevice } from "../devices/store.ts";
import { run } from "../run/store.ts";
import { typeIn, useDocument } from "../work/store.ts";
import { prefer, usePreferences } from "./preferences.ts";
import { MODIFIER } from "./shortcuts.tsx";

function CancelButton() {
  const isBusy = useJobs(({ running }) => running.length > 0);
  return (
    <Button icon={Square} className="cancel" disabled={!isBusy} title={`${MODIFIER}+.`} onClick={cancelAll}>
      Cancel
    </Button>
  );
}

export function Toolbar() {
  const options = useDocument((document) => document.options ?? "");
  const isLive = usePreferences(({ buildsAsYouType }) => buildsAsYouType);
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
        onChange={(event) => typeIn({ options: event.target.value })}
      />
      <div className="row">
        <Checkbox
          title="Build after each change"
          checked={isLive}
          onChange={(buildsAsYouType) => prefer({ buildsAsYouType })}
        >
          As you type
        </Checkbox>
        <Button icon={Hammer} disabled={disabled} title={`${MODIFIER}+Enter`} onClick={reporting(buildNow)}>
          Build
        </Button>
        <Button
          icon={Play}
          look="primary"
          disabled={disabled}
          title={`${MODIFIER}+Shift+Enter`}
          onClick={reporting(() => run())}
        >
          Run
        </Button>
        <Button
          icon={ShieldCheck}
          disabled={disabled}
          title="Find bad accesses and data races, on Oclgrind"
          onClick={reporting(() => run(true))}
        >
          Check
        </Button>
        <CancelButton />
      </div>
    </div>
  );
}
