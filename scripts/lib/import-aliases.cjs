// dependency-cruiser cannot read the page's `@/` from tsconfig.json under TypeScript 7.
module.exports = { resolve: { alias: { "@": require("node:path").join(__dirname, "../../apps/web/src") } } };
