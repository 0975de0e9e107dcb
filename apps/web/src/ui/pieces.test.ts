import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Name } from "./pieces.tsx";

test("a name may break only between its words", () => {
  const broken = (text) => renderToStaticMarkup(createElement(Name, { text })).replaceAll("<wbr/>", "|");
  expect(["box_blur_horizontal", "__boxBlur__x"].map(broken)).toEqual(["box_|blur_|horizontal", "__box|Blur__|x"]);
});
