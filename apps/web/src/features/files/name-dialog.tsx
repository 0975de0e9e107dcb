import { messageOf } from "@clplay/protocol";
import { useState } from "react";
import { Button } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Failure } from "@/ui/pieces.tsx";

function NameForm({ initial, onName }: { initial: string; onName(name: string): void }) {
  const { showDialog } = useUi();
  const [name, setName] = useState(initial);
  const [error, setError] = useState<string>();
  function submit() {
    try {
      onName(name.trim());
      showDialog();
    } catch (problem) {
      setError(messageOf(problem));
    }
  }
  return (
    <>
      <div className="dialog-body">
        <input
          className="input mono wide"
          aria-label="File name"
          data-focus
          spellCheck={false}
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setName(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            submit();
          }}
        />
        {error ? <Failure>{error}</Failure> : <p className="muted">A name can have folders, such as lib/math.h.</p>}
      </div>
      <div className="dialog-actions">
        <Button look="primary" onClick={submit}>
          OK
        </Button>
      </div>
    </>
  );
}

/** `onName` may throw, to refuse the name. */
export const nameDialog = (title: string, initial: string, onName: (name: string) => void) => ({
  title,
  content: <NameForm initial={initial} onName={onName} />,
});
