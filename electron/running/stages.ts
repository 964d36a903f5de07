import { endingEarly, SkippedRun, type Stage, type StagedInspector } from '../../core/run/stages';
import type { BuildResult } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import type { Selection } from '../../protocol/project';
import { describeFailure } from '../failure';
import type { ProgramRun } from './program-run';
import type { RunContext } from './runner';

/** Runs the program as often as the inspector asks. Resolves as `Runner.run` does, for the first run. */
export async function runInStages<Report extends { diagnostics: Diagnostic[] }>(
  context: RunContext,
  selection: Selection,
  inspector: StagedInspector<Report>,
  send: (event: { report: Report; isLast: boolean }) => void,
): Promise<BuildResult | null> {
  const { runner, projects, workspace } = context;
  async function goOn({ report, next }: Stage<Report>): Promise<BuildResult | null> {
    projects.allowFilesOf({ diagnostics: report.diagnostics, kernels: [] });
    send({ report, isLast: !next });
    return next ? runInStages(context, selection, next, send) : null;
  }
  // The page waits for the first build only.
  function warnOfFailure(result: BuildResult | null): void {
    const failure = result?.diagnostics.find(({ severity }) => severity === 'error');
    if (failure) workspace.warn([failure.message, failure.fix].filter(Boolean).join(' '));
  }
  const onReport = (stage: Stage<Report>) =>
    void goOn(stage).then(warnOfFailure, (error: unknown) => workspace.warn(describeFailure(error).message));

  let started: ProgramRun | undefined;
  const isCurrent = () => !workspace.signal.aborted && (started ?? runner.program) === runner.program;
  try {
    const watched = endingEarly(inspector, () => runner.stop(), isCurrent);
    const result = await runner.run(selection, { inspector: watched, onReport });
    started = runner.program;
    return result;
  } catch (error) {
    if (error instanceof SkippedRun) return goOn(error.stage);
    throw error;
  }
}
