import { formatDuration } from "@clplay/experiment/data";
import { agreementOf } from "@clplay/experiment/verdict";
import { formatBytes, type Kernel } from "@clplay/protocol";
import { Hammer, Play } from "lucide-react";
import { Fragment } from "react";
import type { DeviceRow } from "@/state/all-devices.ts";
import { totalMs } from "@/state/runs.ts";
import { Button } from "@/ui/button.tsx";
import { Checkbox } from "@/ui/fields.tsx";
import { Empty, Scroller, Table, WithCode } from "@/ui/pieces.tsx";
import { Verdict } from "@/ui/verdict.tsx";
import { useDocument, usePage, useRevision, useSlice } from "../hooks.ts";
import { describeFailure } from "./status.tsx";

const SHOWN_ERRORS = 5;

function Outcome({ verdict, run, error }: DeviceRow) {
  if (error || !verdict)
    return (
      <span className={error ? "warn" : "muted"}>
        <WithCode text={error ?? "Working…"} />
      </span>
    );
  if (!verdict.ok)
    return (
      <span className="bad">
        <WithCode text={describeFailure(verdict)} />
      </span>
    );
  if (!run) return <span className="good">Built</span>;
  // The next column has the differences between devices.
  const differences = run.agreement && agreementOf(run.buffers, run.agreement.buffers).reason;
  const errors = run.diagnostics.filter(
    ({ severity, message }) => severity === "error" && !differences?.includes(message),
  );
  return (
    <>
      <Verdict result={run} />{" "}
      <WithCode
        text={errors
          .slice(0, SHOWN_ERRORS)
          .map(({ message }) => message)
          .join(" ")}
      />
    </>
  );
}

function Agreement({ run }: DeviceRow) {
  const { runId, agreement } = run ?? {};
  if (!run || !agreement) return runId && "the reference";
  const { outcome, reason } = agreementOf(run.buffers, agreement.buffers);
  if (outcome === "passed") return <span className="good">Agrees</span>;
  return <span className={outcome === "skipped" ? "muted" : run.ok ? "warn" : "bad"}>{reason}</span>;
}

function KernelTable({ kernels, label }: { kernels: Kernel[]; label: string }) {
  const hasRegisters = kernels.some(({ registers }) => registers !== undefined);
  return (
    <Table
      label={label}
      headings={[
        "Kernel",
        "Work-group limit",
        "Preferred multiple",
        "Local",
        "Private",
        ...(hasRegisters ? ["Registers", "Spills (store, load)"] : []),
      ]}
    >
      {kernels.map((kernel) => (
        <tr key={kernel.name}>
          <td className="mono">{kernel.name}</td>
          <td>{kernel.workGroupSize}</td>
          <td>{kernel.preferredMultiple}</td>
          <td>{formatBytes(kernel.localMemoryBytes)}</td>
          <td>{formatBytes(kernel.privateMemoryBytes)}</td>
          {hasRegisters && <td>{kernel.registers}</td>}
          {hasRegisters && (
            <td>
              {kernel.spillStoreBytes ?? 0}, {kernel.spillLoadBytes ?? 0} bytes
            </td>
          )}
        </tr>
      ))}
    </Table>
  );
}

export function AllDevices() {
  const { allDevices } = usePage();
  const { rows, revision, ranDocument, withSimulator } = useSlice("allDevices");
  const hasSimulator = useSlice("devices", ({ devices }) => devices.some(({ type }) => type === "simulator"));
  const isRun = ranDocument !== undefined;
  const isEdited = useDocument((document) => isRun && document !== ranDocument);
  const isOld = useRevision() !== revision || isEdited;
  const headings = ["Device", "Status", "Warnings", "Build time", ...(isRun ? ["Run time", "Agreement"] : [])];
  return (
    <Scroller label="Every device's result">
      <div className="row padded">
        <Button icon={Hammer} onClick={allDevices.build}>
          Build on all devices
        </Button>
        <Button icon={Play} onClick={allDevices.run}>
          Run on all devices
        </Button>
        {hasSimulator && (
          <Checkbox
            checked={withSimulator}
            onChange={(checked) => allDevices.set({ withSimulator: checked })}
            title="Oclgrind is hundreds of times slower than a device, and its time says nothing about one"
          >
            Run on the simulator too
          </Checkbox>
        )}
      </div>
      {rows.length > 0 && isOld && (
        <p className="footnote">
          <span className="warn">From before the last change.</span>
        </p>
      )}
      {rows.length === 0 ? (
        <Empty>See what each vendor's compiler says, or how fast each device is and whether they agree.</Empty>
      ) : (
        <Table label="All devices" headings={headings}>
          {rows.map((row) => {
            const { device, verdict, run, log } = row;
            return (
              <Fragment key={device.id}>
                <tr className="leading">
                  <th scope="row">{device.name}</th>
                  <td>
                    <Outcome {...row} />
                  </td>
                  <td>{(run ?? verdict)?.diagnostics.filter(({ severity }) => severity === "warning").length}</td>
                  <td className="nowrap">{verdict && formatDuration(verdict.buildMs)}</td>
                  {isRun && <td className="nowrap">{run?.runId && formatDuration(totalMs(run))}</td>}
                  {isRun && (
                    <td>
                      <Agreement {...row} />
                    </td>
                  )}
                </tr>
                <tr>
                  <td colSpan={headings.length} className="nested">
                    {verdict?.ok && !isRun && (
                      <KernelTable kernels={verdict.kernels} label={`Kernels on ${device.name}`} />
                    )}
                    {log.trim() && <pre>{log}</pre>}
                  </td>
                </tr>
              </Fragment>
            );
          })}
        </Table>
      )}
    </Scroller>
  );
}
