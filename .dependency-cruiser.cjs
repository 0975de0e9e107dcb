const swc = require("@swc/core");

// dependency-cruiser cannot use TypeScript 7, and does not tell swc which files hold JSX.
const { parseFileSync } = swc;
swc.parseFileSync = (file, options) => parseFileSync(file, { ...options, tsx: file.endsWith(".tsx") });

const PURE = ["protocol", "cl-core", "source", "experiment"];

/** The packages that each workspace may import. */
const MAY_IMPORT = {
  "packages/protocol": [],
  "packages/cl-core": ["protocol"],
  "packages/source": ["protocol"],
  "packages/experiment": ["protocol", "source"],
  "packages/csharp": PURE,
  "packages/export": PURE,
  "packages/jobs": [...PURE, "export"],
  "packages/engine": [...PURE, "csharp", "export", "jobs"],
  "apps/worker": [...PURE, "export", "jobs"],
  "apps/agent": [...PURE, "jobs", "engine"],
  "apps/web": PURE,
  "apps/vscode": [],
};

const BINDING = "^packages/cl-core/src/native/";

const forbid = (name, from, to, rest) => ({ name, severity: "error", from, to, ...rest });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      forbid(
        "direction",
        { path: `^${folder}/` },
        { path: "^(apps|packages)/", pathNot: [`^${folder}/`, ...allowed.map((name) => `^packages/${name}/`)] },
      ),
    ),
    forbid("only-workers-load-the-binding", { pathNot: [BINDING, "^apps/worker/"] }, { path: BINDING }),
    forbid(
      "pure-packages-need-no-node",
      { path: "^packages/(protocol|cl-core|source|experiment|csharp|export)/", pathNot: BINDING },
      { dependencyTypes: ["core"] },
    ),
    // Expressions, statements and calls hold each other, and so do their emitters.
    forbid("no-cycles", { pathNot: "^packages/csharp/src/emit/" }, { circular: true }),
    forbid(
      "no-cycles-of-folders",
      { path: "^(apps/(agent|worker)|packages/[^/]+)/src/[^/]+$" },
      { circular: true, path: "^[^/]+/[^/]+/src/[^/]+$" },
      { scope: "folder" },
    ),
    forbid(
      "features-stand-alone",
      { path: "^apps/web/src/features/([^/]+)/" },
      { path: "^apps/web/src/(features/[^/]+|shell)/", pathNot: "^apps/web/src/features/$1/" },
    ),
    forbid(
      "only-the-shell-composes",
      { path: "^apps/web/src/features/[^/]+$" },
      { path: "^apps/web/src/(features/[^/]+|shell)/" },
    ),
    forbid(
      "state-has-no-view",
      { path: "^apps/web/src/state/" },
      { path: ["^apps/web/src/(features|shell|ui)/", "node_modules/(react|react-dom|monaco-editor)/"] },
    ),
    forbid("ui-knows-no-product", { path: "^apps/web/src/ui/" }, { path: "^apps/web/src/(features|shell|state)/" }),
    // VS Code itself provides its module.
    forbid("resolvable", {}, { couldNotResolve: true, pathNot: "^vscode$" }),
  ],
  options: {
    parser: "swc",
    exclude: ["\\.test\\.ts$", "/testing/"],
    doNotFollow: "node_modules",
    webpackConfig: { fileName: "scripts/lib/import-aliases.cjs" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "types", "default"],
    },
  },
};
