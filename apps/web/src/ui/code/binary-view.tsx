import { formatOf } from "@clplay/cl-core/binaries";
import { useMemo } from "react";
import { VirtualRows } from "../virtual-rows.tsx";
import { CodeView } from "./code-view.tsx";

const PER_ROW = 16;

function hexRow(bytes: Uint8Array, row: number): string {
  const own = [...bytes.subarray(row * PER_ROW, (row + 1) * PER_ROW)];
  const hex = own.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
  const text = own.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).join("");
  return `${(row * PER_ROW).toString(16).padStart(8, "0")}  ${hex.padEnd(PER_ROW * 3)} ${text}`;
}

const HEADING = `offset    ${Array.from({ length: PER_ROW }, (_, at) => at.toString(16).padStart(2)).join(" ")}`;

export function BinaryView({ bytes }: { bytes: Uint8Array }) {
  const text = useMemo(() => formatOf(bytes).isText && new TextDecoder().decode(bytes).replace(/\0+$/, ""), [bytes]);
  if (text) return <CodeView label="Binary as text" text={text} />;
  return (
    <VirtualRows label="Binary in hex" count={Math.ceil(bytes.length / PER_ROW)}>
      {(first, count) => (
        <pre className="hex">
          <span className="muted">{HEADING}</span>
          {Array.from({ length: count }, (_, at) => `\n${hexRow(bytes, first + at)}`).join("")}
        </pre>
      )}
    </VirtualRows>
  );
}
