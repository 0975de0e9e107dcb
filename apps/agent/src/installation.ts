import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { bundled } from "@clplay/jobs/bundled";

declare const CLPLAY_VERSION: string;
export const version = CLPLAY_VERSION;

export const pageFolder = bundled("../../web/out");

export const stateFolder = () => resolve(process.env.CLPLAY_HOME || join(homedir(), ".clplay"));
