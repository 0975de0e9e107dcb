import { arraysIn, type DataReference, formatOf, splitArrayName } from "@clplay/experiment/data-files";
import { type DocumentFile, dataFormats, fromBase64 } from "@clplay/protocol";
import { useMemo } from "react";
import { Button } from "@/ui/button.tsx";
import { Captioned, Select } from "@/ui/fields.tsx";
import { useDocument } from "../hooks.ts";

interface DataFileFieldsProps {
  /** Such as "input of x". */
  subject: string;
  reference: DataReference;
  onPick(): unknown;
  onChange(reference: DataReference): void;
}

/** None for another kind of file, or for a damaged one, of which the plan tells. */
function arraysOf(name: string, content?: DocumentFile): string[] {
  try {
    return /\.npz$/i.test(name) && typeof content === "object" ? arraysIn(fromBase64(content.base64 ?? "")) : [];
  } catch {
    return [];
  }
}

export function DataFileFields({ subject, reference, onPick, onChange }: DataFileFieldsProps) {
  const { file, array = "" } = splitArrayName(reference.file);
  const content = useDocument(({ files }) => files[file]);
  const arrays = useMemo(() => arraysOf(file, content), [file, content]);
  return (
    <>
      <Captioned caption="raw, NumPy, CSV or PNG" wide>
        <Button onClick={onPick}>{file}</Button>
      </Captioned>
      <Captioned caption="format">
        <Select
          label={`Format of the ${subject}`}
          value={formatOf(reference)}
          options={dataFormats}
          onChange={(format) => onChange({ file, format })}
        />
      </Captioned>
      {arrays.length > 1 && formatOf(reference) === "npy" && (
        <Captioned caption="array">
          <Select
            label={`Array of the ${subject}`}
            value={array}
            options={arrays}
            onChange={(name) => onChange({ file: name ? `${file}:${name}` : file })}
          />
        </Captioned>
      )}
    </>
  );
}
