import { SETTINGS_VARIABLE, type WorkerSettings } from "./messages.ts";

export const settings: WorkerSettings = JSON.parse(process.env[SETTINGS_VARIABLE] ?? "");
