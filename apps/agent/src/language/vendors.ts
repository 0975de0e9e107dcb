import type { Unit } from "./unit.ts";

const UNKNOWN_NAME =
  /(?:undeclared (?:identifier|function)|unknown (?:type name|builtin)|implicit declaration of function) '(\w+)'/i;
const VENDOR_NAME = /^(__|(amd|intel|arm|qcom|img)_)/i;

/** Tells the errors that may only come from what clang does not know of the device's compiler. */
export function driverMayAccept(_unit: Unit): (code: string, message: string) => boolean {
  return (_code, message) => VENDOR_NAME.test(UNKNOWN_NAME.exec(message)?.[1] ?? "");
}
