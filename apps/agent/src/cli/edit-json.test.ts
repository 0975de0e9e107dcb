import { expect, it } from "vitest";
import { withJsonValue } from "./edit-json.ts";

it.each([
  ['{"a":1}', ["defines", "T"], "8", '{"a":1, "defines": { "T": "8" }}'],
  ['{\n  "defines": {}\n}', ["defines", "T"], '"[\n', '{\n  "defines": { "T": "\\"[\\n" }\n}'],
  ['{ "l": [{}, { "local": [ 1 ] }] }', ["l", 1, "local"], [8, 4], '{ "l": [{}, { "local": [8, 4] }] }'],
])("changes nothing else in %j", (text, path, value, edited) => {
  expect(withJsonValue(text, path, value)).toBe(edited);
});
