// A .vsix is a zip with two small XML files, which is not worth the hundreds of packages that vsce brings.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { zipSync } from "fflate";

const { version } = JSON.parse(readFileSync("../../package.json", "utf8"));
const manifest = { ...JSON.parse(readFileSync("manifest.json", "utf8")), version };

const { outputFiles } = await build({
  entryPoints: ["src/extension.ts"],
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  minify: true,
  external: ["vscode"],
  write: false,
});

const XML = '<?xml version="1.0" encoding="utf-8"?>';
const texts = {
  "[Content_Types].xml": `${XML}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>`,
  "extension.vsixmanifest": `${XML}
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description>${manifest.description}</Description>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>`,
  "extension/package.json": JSON.stringify(manifest, null, 2),
  "extension/extension.js": outputFiles[0]?.text ?? "",
  "extension/LICENSE.txt": readFileSync("../../LICENSE", "utf8"),
};
const copied = ["assets/language.json", "assets/grammar.json", "../../docs/clplay.schema.json"];

mkdirSync("dist", { recursive: true });
writeFileSync(
  "dist/clplay.vsix",
  zipSync({
    ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)])),
    ...Object.fromEntries(copied.map((path) => [`extension/${basename(path)}`, readFileSync(path)])),
  }),
);
