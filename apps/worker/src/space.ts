import { scopeOf } from "@clplay/experiment/expression";
import { configurationsOf, firstConfigurationOf } from "@clplay/experiment/tuning";
import type { SpaceJob } from "@clplay/jobs/table";

const spaceOf = ({ defines, ...space }: SpaceJob) => ({ ...space, scope: scopeOf(defines) });

export const configurations = (job: SpaceJob) => configurationsOf(spaceOf(job));

export const firstConfiguration = (job: SpaceJob) => firstConfigurationOf(spaceOf(job));
