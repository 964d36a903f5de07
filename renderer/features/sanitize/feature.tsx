import { t } from '../../../protocol/i18n';
import { summarizeFindings, type ToolChoice } from '../../../protocol/sanitize';
import { onEvent, request } from '../../ipc';
import type { Feature } from '../../shell/feature';
import { showPanelTab } from '../../shell/layout';
import { notify } from '../../ui/notifications';
import { pickFrom, type PickItem } from '../../ui/quick-pick';
import { buildWith } from '../build/store';
import { publishProblems } from '../problems/store';

const CHECKS: PickItem<ToolChoice>[] = [
  { label: t`Everything`, detail: t`On a GPU, runs the program four times`, value: 'all' },
  { label: t`Memory accesses and leaks`, detail: 'memcheck', value: 'memcheck' },
  { label: t`Races in shared memory`, detail: 'racecheck', value: 'racecheck' },
  { label: t`Uninitialised reads`, detail: t`initcheck, on a GPU only`, value: 'initcheck' },
  { label: t`Barriers and warp masks`, detail: 'synccheck', value: 'synccheck' },
];

const clearFindings = () => publishProblems('sanitize', []);

const sanitize = (tool: ToolChoice) =>
  buildWith((selection) => {
    clearFindings();
    return request('sanitize.start', { ...selection, tool });
  });

async function chooseCheck(): Promise<void> {
  const tool = await pickFrom(t`Run the program and check`, CHECKS);
  if (tool) await sanitize(tool);
}

const menu = { name: 'Run', group: 3 } as const;

export const sanitizeFeature: Feature = {
  start() {
    onEvent('sanitize.report', ({ report, isLast }) => {
      publishProblems('sanitize', report.diagnostics);
      if (!isLast) return;
      if (report.diagnostics.length > 0) showPanelTab('problems');
      else notify('info', summarizeFindings(report));
    });
  },
  commands: [
    { id: 'sanitize.start', title: t`Sanitize`, shortcut: 'Alt+Shift+F5', menu, run: () => sanitize('memcheck') },
    { id: 'sanitize.choose', title: t`Sanitize With…`, menu, run: chooseCheck },
    { id: 'sanitize.clear', title: t`Clear Sanitizer Findings`, menu, run: clearFindings },
  ],
};
