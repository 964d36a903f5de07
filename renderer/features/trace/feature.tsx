import type { Feature } from '../../shell/feature';
import { IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { trackCaptures } from './capture';
import { exportTrace, showTrace, startTrace, TRACE_TAB, trackTraces } from './loading';
import { TracePanel } from './panel';
import { useTrace } from './store';

const TraceButton = () => <IconButton icon="pulse" label="Trace" onPress={() => attempt(startTrace)} />;

function focusTimeline(): void {
  showTrace();
  requestAnimationFrame(() => document.querySelector<HTMLElement>('.trace-timeline')?.focus());
}

export const traceFeature: Feature = {
  start() {
    trackTraces();
    trackCaptures();
  },
  toolbarItems: [TraceButton],
  panelTabs: [{ id: TRACE_TAB, title: 'Trace', component: TracePanel }],
  commands: [
    { id: 'trace.start', title: 'Trace', shortcut: 'Alt+F2', menu: { name: 'Run', group: 1 }, run: startTrace },
    { id: 'trace.show', title: 'Show Timeline', menu: { name: 'View', group: 2 }, run: focusTimeline },
    {
      id: 'trace.export',
      title: 'Export Chrome Trace…',
      menu: { name: 'Run', group: 1 },
      enabled: () => useTrace.getState().shown !== undefined,
      run: exportTrace,
    },
  ],
};
