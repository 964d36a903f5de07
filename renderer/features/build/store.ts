import { create } from 'zustand';
import type { BuildResult, Device } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import type { Export } from '../../../protocol/library';
import type { Selection } from '../../../protocol/project';
import { saveAll } from '../../editor/saving';
import { onEvent, request } from '../../ipc';
import { showPanelTab } from '../../shell/layout';
import { flushPendingEdits } from '../../shell/pending-edits';
import { locateProject, useSelection } from '../../shell/selection';
import { ensureTrusted } from '../../shell/workspace';
import { notify } from '../../ui/notifications';

interface BuildState {
  /** Set while a build is under way. */
  progress?: { finished: number; steps: number };
  hasBuilt: boolean;
  /** Of the last build that was not cancelled. */
  result?: BuildResult;
  /** Of the last program that was started. */
  run?: { device: Device; ending?: { summary: string; failed: boolean } };
}

export const useBuild = create<BuildState>(() => ({ hasBuilt: false }));

export const isRunning = ({ run }: BuildState): boolean => run !== undefined && run.ending === undefined;
export const isBusy = (state: BuildState): boolean => state.progress !== undefined || isRunning(state);

interface BuildChoices {
  run?: boolean;
  rebuild?: boolean;
  exporting?: Export;
}

let latestBuild = 0;

export function startBuild({ run = false, rebuild = false, exporting }: BuildChoices = {}): Promise<void> {
  return buildWith((selection) => request('build.start', { ...selection, run, rebuild, exporting }));
}

/** Saves everything, then shows the progress and the result of a request that builds. */
export async function buildWith(start: (selection: Selection) => Promise<BuildResult | null>): Promise<void> {
  if (!(await ensureTrusted())) return;
  if (!(await flushPendingEdits()))
    return notify('warning', t`A property has a value that cannot be saved. Correct it first.`);
  if (!(await saveAll())) return;
  await locateProject();
  const id = ++latestBuild;
  useBuild.setState({ progress: { finished: 0, steps: 0 }, hasBuilt: true });
  showPanelTab('build');
  try {
    const result = await start(useSelection.getState());
    if (!result) return;
    useBuild.setState({ result });
    if (!result.ok) showPanelTab('problems');
  } finally {
    if (id === latestBuild) useBuild.setState({ progress: undefined });
  }
}

export function trackBuilds(): void {
  onEvent('build.event', (event) =>
    useBuild.setState(({ progress }) => {
      if (progress && event.type === 'start') return { progress: { finished: 0, steps: event.steps } };
      return progress && event.type === 'step-end' ? { progress: { ...progress, finished: event.finished } } : {};
    }),
  );
  onEvent('run.started', (run) => {
    useBuild.setState({ run });
    showPanelTab('program');
  });
  onEvent('run.ended', (ending) => useBuild.setState(({ run }) => ({ run: run && { ...run, ending } })));
}
