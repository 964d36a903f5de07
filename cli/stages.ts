import type { StagedInspector } from '../core/run/stages';
import type { BuildResult } from '../protocol/build';
import { buildAndInspect, type RunFlags } from './commands/run';

/** Runs the program as often as the inspector asks. Undefined after a failed build. */
export async function inspectInStages<Report>(
  target: string,
  args: string[],
  flags: RunFlags,
  inspector: StagedInspector<Report>,
  beforeNext: (report: Report) => void,
): Promise<{ built: BuildResult; report: Report } | undefined> {
  const inspected = await buildAndInspect(target, args, flags, inspector);
  if (!inspected) return undefined;
  const { report, next } = inspected.report;
  if (!next) return { built: inspected.built, report };
  beforeNext(report);
  return inspectInStages(target, args, { ...flags, rebuild: false }, next, beforeNext);
}
