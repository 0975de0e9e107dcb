import { badInput } from "@clplay/protocol";
import { Trash2 } from "lucide-react";
import { IconButton } from "./button.tsx";
import { TextField } from "./fields.tsx";
import { numbered } from "./pieces.tsx";

interface PairsProps {
  /** Such as "define", for the controls' names. */
  noun: string;
  pairs: Record<string, string>;
  placeholders: [name: string, value: string];
  firstValue?: string;
  /** May throw, to refuse the change. */
  onChange(pairs: Record<string, string>): void;
}

/** Names and values, with an empty row at the end that adds one. */
export function Pairs({ noun, pairs, placeholders, firstValue = "", onChange }: PairsProps) {
  const entries = Object.entries(pairs);
  function set(at: number, name: string, value: string) {
    if (entries.some(([other], index) => other === name && index !== at)) throw badInput(`${name} is there already.`);
    onChange(Object.fromEntries(name === "" ? entries.toSpliced(at, 1) : entries.toSpliced(at, 1, [name, value])));
  }
  return (
    <div className="pairs">
      {numbered([...entries, ["", firstValue] as const]).map(([at, [name, value]]) => (
        <div key={at} className="row">
          <TextField
            label={name ? `Name of ${noun} ${name}` : `New ${noun}`}
            placeholder={placeholders[0]}
            value={name}
            onCommit={(text) => set(at, text, value)}
          />
          <TextField
            className="grow"
            label={`Value of ${noun} ${name}`}
            placeholder={placeholders[1]}
            readOnly={!name}
            value={name && value}
            onCommit={(text) => set(at, name, text)}
          />
          <IconButton label={`Remove ${noun} ${name}`} icon={Trash2} disabled={!name} onClick={() => set(at, "", "")} />
        </div>
      ))}
    </div>
  );
}
