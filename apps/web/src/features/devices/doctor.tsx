import type { Tool } from "@clplay/protocol";
import { RefreshCw } from "lucide-react";
import { Button } from "@/ui/button.tsx";
import { plural, WithCode } from "@/ui/pieces.tsx";
import { useIsConnected, usePage, useQuery, useSlice } from "../hooks.ts";

export function DriverProblems() {
  const problems = useSlice("devices", (list) => list.problems);
  return (
    <ul className="findings" aria-label="Driver findings">
      {problems.map(({ driver, message, fix }) => (
        <li key={driver + message}>
          <strong>{driver}</strong>
          <p>
            <WithCode text={message} />
          </p>
          <p className="muted">
            <WithCode text={fix} />
          </p>
        </li>
      ))}
    </ul>
  );
}

const Tools = ({ tools = [] }: { tools?: Tool[] }) => (
  <ul className="findings">
    {tools.map(({ name, purpose, path, fix }) => (
      <li key={name}>
        <strong>{name}</strong> <span className={path ? "good" : "warn"}>{path ? "installed" : "missing"}</span>
        <p className="muted">
          For {purpose}. <WithCode text={fix ?? ""} />
        </p>
      </li>
    ))}
  </ul>
);

function Doctor() {
  const { scan } = usePage().devices;
  const { devices, problems, isComplete } = useSlice("devices");
  const { value } = useQuery((queries, signal) => queries.tools(signal), [isComplete]);
  return (
    <>
      <div className="dialog-body">
        <h3>Drivers</h3>
        <p>
          {isComplete
            ? `${plural(devices.length, "device")} found${problems.length > 0 ? "." : ", and every driver works."}`
            : "Asking the drivers…"}
        </p>
        <DriverProblems />
        <h3>Optional tools</h3>
        <Tools tools={value?.tools} />
        <h3>Tools for machine code</h3>
        <Tools tools={value?.codeTools} />
      </div>
      <div className="dialog-actions">
        <Button icon={RefreshCw} onClick={() => scan(true)} disabled={!isComplete}>
          Scan again
        </Button>
      </div>
    </>
  );
}

const DoctorIfConnected = () =>
  useIsConnected() ? (
    <Doctor />
  ) : (
    <div className="dialog-body">
      <p>
        Only the agent can ask the drivers, and this page is not connected to it. Start <code>clplay</code>, or run{" "}
        <code>clplay doctor</code> in a terminal.
      </p>
    </div>
  );

export const doctorDialog = { title: "Doctor", content: <DoctorIfConnected /> };
