import { endingEarly, SkippedRun, type Stage, type StagedInspector } from '../core/run/stages';
import type { BuildResult } from '../protocol/build';
import { buildAndInspect, type RunFlags } from './commands/run';

/** A run passes the signal on to the program. */
const stopProgram = () => process.emit('SIGTERM', 'SIGTERM');

/** Runs the program as often as the inspector asks. Undefined after a failed build. */
export async function inspectInStages<Report>(
  target: string,
  args: string[],
  flags: RunFlags,
  inspector: StagedInspector<Report>,
  beforeNext: (report: Report) => void,
): Promise<{ built: BuildResult; report: Report } | undefined> {
  const goOn = ({ report, next }: Required<Stage<Report>>) => {
    beforeNext(report);
    return inspectInStages(target, args, { ...flags, rebuild: false }, next, beforeNext);
  };
  try {
    const inspected = await buildAndInspect(target, args, flags, endingEarly(inspector, stopProgram));
    if (!inspected) return undefined;
    const { report, next } = inspected.report;
    return next ? goOn({ report, next }) : { built: inspected.built, report };
  } catch (error) {
    if (error instanceof SkippedRun) return goOn(error.stage);
    throw error;
  }
}
