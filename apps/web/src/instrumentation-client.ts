// Next.js runs this file before it starts its router.
import { takeOverHistory } from "@/shell/browser/address.ts";

takeOverHistory();
