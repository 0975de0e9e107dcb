import { readExamples } from "@/features/work/read-examples.ts";
import { BrowserOnly } from "./browser-only.tsx";

export default function Page() {
  return <BrowserOnly examples={readExamples()} />;
}
