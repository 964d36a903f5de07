import { flushSync } from 'react-dom';
import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { showPanelTab } from '../../shell/layout';
import { Badge } from '../../ui/controls';
import { trackMarkers } from './markers';
import { PROBLEM_LIST_ID, ProblemList } from './problem-list';
import { registerQuickFixes } from './quick-fixes';
import { stepProblem, trackProblems, useProblems } from './store';

function ProblemCount() {
  const total = useProblems(({ problems }) => problems.filter(({ severity }) => severity !== 'note').length);
  return total > 0 ? <Badge>{total}</Badge> : null;
}

const hasProblems = () => useProblems.getState().problems.length > 0;

export const problemsFeature: Feature = {
  start() {
    trackProblems();
    trackMarkers();
    registerQuickFixes();
  },
  panelTabs: [{ id: 'problems', title: t`Problems`, component: ProblemList, badge: ProblemCount }],
  commands: [
    {
      id: 'problems.focus',
      title: t`Show Problems`,
      shortcut: 'Mod+Shift+M',
      menu: { name: 'View', group: 2 },
      run() {
        flushSync(() => showPanelTab('problems'));
        document.getElementById(PROBLEM_LIST_ID)?.focus();
      },
    },
    {
      id: 'problems.next',
      title: t`Next Problem`,
      shortcut: 'F8',
      menu: { name: 'Go', group: 2 },
      enabled: hasProblems,
      run: () => stepProblem(1),
    },
    {
      id: 'problems.previous',
      title: t`Previous Problem`,
      shortcut: 'Shift+F8',
      menu: { name: 'Go', group: 2 },
      enabled: hasProblems,
      run: () => stepProblem(-1),
    },
  ],
};
