import { BrowserOnly } from "./browser-only.tsx";
import { readExamples } from "./read-examples.ts";

export default function Page() {
  return <BrowserOnly examples={readExamples()} />;
}
