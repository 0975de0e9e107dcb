import { byPlatform, type Device, formatBytes } from "@clplay/protocol";
import { ListTree, RefreshCw, Stethoscope } from "lucide-react";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Empty, plural } from "@/ui/pieces.tsx";
import { useIsConnected, usePage, useSelectedDevice, useSlice } from "../hooks.ts";
import { capabilitiesDialog } from "./capabilities.tsx";
import { DriverProblems, doctorDialog } from "./doctor.tsx";

const factsOf = (device: Device) => ({
  Vendor: device.vendor,
  Version: /^OpenCL \S+/.exec(device.version)?.[0] ?? device.version,
  Language: device.languageVersions.map((version) => version.slice(2)).join(", "),
  Profile: device.profile.replace("_PROFILE", "").toLowerCase(),
  Driver: device.driverVersion,
  "Compute units": device.computeUnits,
  "Work-group": device.maxWorkGroupSize,
  "Work-items": device.maxWorkItemSizes.join("×"),
  Memory: formatBytes(device.globalMemoryBytes),
  "Local memory": formatBytes(device.localMemoryBytes),
});

function DeviceEntry({ device, isSelected }: { device: Device; isSelected: boolean }) {
  const { select } = usePage().devices;
  const { showDialog } = useUi();
  const facts = factsOf(device);
  return (
    <li className={isSelected ? "device selected" : "device"}>
      <label>
        <input type="radio" name="device" checked={isSelected} onChange={() => select(device.id)} />
        <span>
          <strong>{device.name}</strong>
          <span className="muted">
            <span className="tag">{device.type}</span> {facts.Version}, {plural(device.computeUnits, "unit")}
          </span>
          {device.unusable && <span className="bad">It does not work. Doctor says why.</span>}
        </span>
      </label>
      {isSelected && (
        <dl>
          {Object.entries(facts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {isSelected && (
        <Button icon={ListTree} onClick={() => showDialog(capabilitiesDialog(device))}>
          All capabilities
        </Button>
      )}
    </li>
  );
}

export function DeviceTree() {
  const { scan } = usePage().devices;
  const { showDialog } = useUi();
  const { devices, problems, isComplete } = useSlice("devices");
  const selected = useSelectedDevice();
  const isConnected = useIsConnected();
  const unmended = problems.filter(({ mended }) => !mended);
  return (
    <aside className="column side" aria-label="Platforms">
      <div className="bar">
        <h2>Devices</h2>
        <span className="spacer" />
        <IconButton label="Rescan" icon={RefreshCw} onClick={() => scan(true)} disabled={!isComplete || !isConnected} />
      </div>
      <div className="scroller device-tree">
        <ul>
          {byPlatform(devices).map((group) => (
            <li key={group[0].id}>
              <h3 title={group[0].platformVersion}>{group[0].platform}</h3>
              <ul>
                {group.map((device) => (
                  <DeviceEntry key={device.id} device={device} isSelected={device === selected} />
                ))}
              </ul>
            </li>
          ))}
        </ul>
        {!isComplete && (
          <Empty>{isConnected ? "Asking the drivers…" : "Devices show here when the agent is running."}</Empty>
        )}
        {isComplete && devices.length === 0 && <DriverProblems />}
      </div>
      <Button look="quiet" className="doctor" icon={Stethoscope} onClick={() => showDialog(doctorDialog)}>
        Doctor{unmended.length > 0 && <span className="muted">{plural(unmended.length, "finding")}</span>}
      </Button>
    </aside>
  );
}
