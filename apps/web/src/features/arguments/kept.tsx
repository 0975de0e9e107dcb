import type { Kernel } from "@clplay/protocol";
import { Trash2 } from "lucide-react";
import { keptSettings } from "@/state/setup/kept.ts";
import { IconButton } from "@/ui/button.tsx";
import { Select } from "@/ui/fields.tsx";
import { numbered } from "@/ui/pieces.tsx";
import { useDraft, usePage } from "../hooks.ts";

export function KeptSettings({ kernels }: { kernels: Kernel[] }) {
  const { drafts } = usePage();
  useDraft((draft) => draft);
  const kept = keptSettings(drafts, kernels);
  if (kept.length === 0) return null;
  return (
    <details className="folded padded">
      <summary>Kept, but not in use ({kept.length})</summary>
      <ul>
        {numbered(kept).map(([at, { text, forget, giveTo }]) => (
          <li key={at} className="row">
            <span className="grow">{text}</span>
            {giveTo && (
              <Select
                label={`Kernel to take these settings: ${text}`}
                value=""
                options={[["", "Give its settings to…"], ...kernels.map(({ name }) => name)]}
                onChange={giveTo}
              />
            )}
            <IconButton label={`Forget: ${text}`} icon={Trash2} onClick={forget} />
          </li>
        ))}
      </ul>
    </details>
  );
}
