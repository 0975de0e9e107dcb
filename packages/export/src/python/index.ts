export { pythonScript } from "./script.ts";
