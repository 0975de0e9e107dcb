import { isForPlatform, overriddenIn, quoteWord, withDefines } from "@clplay/source/options";
import { useShallow } from "zustand/react/shallow";
import { Button } from "@/ui/button.tsx";
import { Banner } from "@/ui/pieces.tsx";
import { useDocument, usePage, useSelectedDevice } from "../hooks.ts";

/** For a document that came with two values for a macro, and for a platform's options, which no row follows. */
export function OverriddenBanner() {
  const { drafts, preferences } = usePage();
  const device = useSelectedDevice();
  const [options, defines, platformOptions = {}] = useDocument(
    useShallow((document) => [document.options, document.defines, document.platformOptions] as const),
  );
  const [general] = overriddenIn({ options, defines });
  const [limited] = Object.entries(platformOptions).flatMap(([key, text]) =>
    device && isForPlatform(key, device) ? overriddenIn({ options: text, defines }) : [],
  );
  const first = general ?? limited;
  if (!first) return null;
  const { name, given, used } = first;
  const choose = (value: string) => drafts.edit(withDefines(drafts.document(), { [name]: value }));
  return (
    <Banner tone="warning">
      <span>
        <code>{quoteWord(`-D${name}=${given}`)}</code> {!general && "in this platform's options "}has no effect: the
        Defines table sets {name} to <code>{used}</code>.
      </span>
      {general ? (
        <>
          <Button onClick={() => choose(used)}>Keep {used}</Button>
          <Button onClick={() => choose(given)}>Use {given}</Button>
        </>
      ) : (
        <Button onClick={() => preferences.set({ buildTab: "Options" })}>Show the options</Button>
      )}
    </Banner>
  );
}
