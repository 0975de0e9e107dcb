export { cProgram } from "./host-program.ts";
