import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { stopLab, trackLab } from './actions';
import { LabPanel } from './lab-panel';
import { runKernelAtCursor, trackLabLenses } from './lens';
import { useLab } from './store';

const menu = { name: 'Run', group: 2 } as const;

export const labFeature: Feature = {
  start() {
    trackLab();
    trackLabLenses();
  },
  panelTabs: [{ id: 'lab', title: t`Lab`, component: LabPanel }],
  commands: [
    { id: 'lab.run', title: t`Run Kernel in Lab`, shortcut: 'F4', menu, run: runKernelAtCursor },
    {
      id: 'lab.stop',
      title: t`Stop the Lab`,
      menu,
      enabled: () => useLab.getState().chosen !== undefined,
      run: stopLab,
    },
  ],
};
