import type { Stage, StagedInspector } from '../../core/run/stages';
import type { BuildResult } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import type { Selection } from '../../protocol/project';
import { describeFailure } from '../dispatch';
import type { RunContext } from './runner';

/** Runs the program as often as the inspector asks. Resolves as `Runner.run` does, for the first run. */
export function runInStages<Report extends { diagnostics: Diagnostic[] }>(
  context: RunContext,
  selection: Selection,
  inspector: StagedInspector<Report>,
  send: (event: { report: Report; isLast: boolean }) => void,
): Promise<BuildResult | null> {
  const { runner, projects, workspace } = context;
  const onReport = ({ report, next }: Stage<Report>) => {
    projects.allowFilesOf({ diagnostics: report.diagnostics, kernels: [] });
    send({ report, isLast: !next });
    if (next)
      runInStages(context, selection, next, send).catch((error: unknown) =>
        workspace.warn(describeFailure(error).message),
      );
  };
  return runner.run(selection, { inspector, onReport });
}
