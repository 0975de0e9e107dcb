import { byPlatform, describeHint, matchesHint } from "@clplay/protocol";
import { Button } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Banner } from "@/ui/pieces.tsx";
import { useDocument, useDraft, useIsConnected, usePage, useSelectedDevice, useSlice } from "../hooks.ts";
import { doctorDialog } from "./doctor.tsx";

export function DeviceSelect() {
  const { select } = usePage().devices;
  const { devices, targets = [], isComplete } = useSlice("devices");
  const selected = useSelectedDevice();
  const isConnected = useIsConnected();
  return (
    <select
      className="input device-select"
      aria-label="Device"
      value={selected?.id ?? ""}
      onChange={(event) => select(event.target.value)}
    >
      {!selected && (
        <option value="" disabled>
          {isComplete ? "No device" : isConnected ? "Looking for devices…" : "Waiting for the agent"}
        </option>
      )}
      {byPlatform(devices).map((group) => (
        <optgroup key={group[0].id} label={group[0].platform}>
          {group.map(({ id, name, type, unusable }) => (
            <option key={id} value={id}>
              {type === "simulator" && !/simulator/i.test(name) ? `${name} (simulator)` : name}
              {unusable && " (does not work)"}
            </option>
          ))}
        </optgroup>
      ))}
      {targets.length > 0 && (
        <optgroup label="Compile only">
          {targets.map(({ device, name, description }) => (
            <option key={name} value={device.id}>
              {name} ({description})
            </option>
          ))}
        </optgroup>
      )}
    </select>
  );
}

export function DeviceBanner() {
  const { select } = usePage().devices;
  const { showDialog } = useUi();
  const { devices, isComplete } = useSlice("devices");
  const selected = useSelectedDevice();
  const hint = useDocument((document) => document.device);
  const chosenId = useDraft((draft) => draft.deviceId);
  const chosenName = useDraft((draft) => draft.deviceName);
  if (isComplete && devices.length === 0) {
    return (
      <Banner tone="error">
        <span>There is no OpenCL device on this machine.</span>
        <Button onClick={() => showDialog(doctorDialog)}>Why, and how to mend it</Button>
      </Banner>
    );
  }
  if (!selected || (chosenId === undefined ? !hint || matchesHint(selected, hint) : chosenId === selected.id))
    return null;
  const missing =
    chosenId === undefined && hint
      ? `This document's device, ${describeHint(hint)},`
      : `The device that you chose${chosenName ? `, ${chosenName},` : ""}`;
  return (
    <Banner tone="warning">
      <span>
        {missing} is not on this machine. {selected.name} is chosen in its place.
      </span>
      <Button onClick={() => select(selected.id)}>OK</Button>
    </Banner>
  );
}
