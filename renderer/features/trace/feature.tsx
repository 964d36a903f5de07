import { t } from '../../../protocol/i18n';
import { shortcutLabel } from '../../shell/commands';
import type { Feature } from '../../shell/feature';
import { Button, WithTooltip } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { trackCaptures } from './capture';
import { exportTrace, showTrace, startTrace, TRACE_TAB, trackTraces } from './loading';
import { TracePanel } from './panel';
import { useTrace } from './store';

const SHORTCUT = 'Shift+F4';

function TraceButton() {
  return (
    <WithTooltip text={t`Run and show a timeline (${shortcutLabel(SHORTCUT)})`}>
      <Button icon="pulse" onPress={() => attempt(startTrace)}>{t`Trace`}</Button>
    </WithTooltip>
  );
}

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
  panelTabs: [{ id: TRACE_TAB, title: t`Trace`, component: TracePanel }],
  commands: [
    { id: 'trace.start', title: t`Trace`, shortcut: SHORTCUT, menu: { name: 'Run', group: 1 }, run: startTrace },
    { id: 'trace.show', title: t`Show Timeline`, menu: { name: 'View', group: 2 }, run: focusTimeline },
    {
      id: 'trace.export',
      title: t`Export Chrome Trace…`,
      menu: { name: 'Run', group: 1 },
      enabled: () => useTrace.getState().shown !== undefined,
      run: exportTrace,
    },
  ],
};
