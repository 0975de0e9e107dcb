import { SETTINGS_VARIABLE, type WorkerSettings } from "@clplay/jobs/messages";

export const settings: WorkerSettings = JSON.parse(process.env[SETTINGS_VARIABLE] ?? "");
