import { byPlatform, describeHint, matchesHint } from "@clplay/protocol";
import { Button } from "@/ui/button.tsx";
import { Banner } from "@/ui/pieces.tsx";
import { useDocument, useWork } from "../work/store.ts";
import { showDoctor } from "./doctor.tsx";
import { selectDevice, useDevices, useSelectedDevice } from "./store.ts";

export function DeviceSelect() {
  const { devices, isComplete } = useDevices();
  const selected = useSelectedDevice();
  return (
    <select
      className="input device-select"
      aria-label="Device"
      value={selected?.id ?? ""}
      onChange={(event) => selectDevice(event.target.value)}
    >
      {!selected && (
        <option value="" disabled>
          {isComplete ? "No device" : "Looking for devices…"}
        </option>
      )}
      {byPlatform(devices).map((group) => (
        <optgroup key={group[0].id} label={group[0].platform}>
          {group.map(({ id, name, type }) => (
            <option key={id} value={id}>
              {type === "simulator" && !/simulator/i.test(name) ? `${name} (simulator)` : name}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

export function DeviceBanner() {
  const { devices, isComplete } = useDevices();
  const selected = useSelectedDevice();
  const hint = useDocument((document) => document.device);
  const chosenId = useWork(({ work }) => work.deviceId);
  if (isComplete && devices.length === 0) {
    return (
      <Banner tone="error">
        <span>There is no OpenCL device on this machine.</span>
        <Button onClick={showDoctor}>Why, and how to mend it</Button>
      </Banner>
    );
  }
  if (!selected || (chosenId === undefined ? !hint || matchesHint(selected, hint) : chosenId === selected.id))
    return null;
  const missing =
    chosenId === undefined && hint
      ? `This document's device, ${describeHint(hint)}`
      : `The device that you chose, ${chosenId}`;
  return (
    <Banner tone="warning">
      <span>
        {missing}, is not on this machine. {selected.name} is chosen in its place.
      </span>
      <Button onClick={() => selectDevice(selected.id)}>OK</Button>
    </Banner>
  );
}
