import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { plural, t } from '../../../protocol/i18n';
import { formatDuration } from '../../../protocol/measures';
import { request } from '../../ipc';
import { Button, EmptyState, IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Details } from './details';
import { zoomIn, zoomOut } from './gestures';
import { exportTrace, startTrace } from './loading';
import { fit, select, useTrace, zoomToSelection, type Shown, type TraceState } from './store';
import { EventFilter, EventTable, Shares, SummaryTable } from './tables';
import { lengthOf } from './time-range';
import { Overview, Timeline } from './timeline';
import './trace.css';

function Measured() {
  const range = useTrace((state) => state.range);
  if (!range) return null;
  return (
    <span className="trace-measured">
      <span role="status">{t`Measured ${formatDuration(lengthOf(range))}`}</span>
      <IconButton icon="close" label={t`Clear Measurement`} onPress={() => useTrace.setState({ range: undefined })} />
    </span>
  );
}

function Failures({ shown: { lanes } }: { shown: Shown }) {
  const total = lanes.reduce((sum, { failures }) => sum + failures.ids.length, 0);
  if (total === 0) return null;
  const list = () => {
    useTrace.setState({ page: 'events', kind: 'failures', text: '', range: undefined });
    select(Math.min(...lanes.map(({ failures }) => failures.ids[0] ?? Infinity)));
  };
  return (
    <span className="error-text">
      <Button icon="error" onPress={list}>
        {t`${plural(total, '# failed call', '# failed calls')}`}
      </Button>
    </span>
  );
}

function TimelineBar({ shown }: { shown: Shown }) {
  const hasSelection = useTrace(({ selected, range }) => selected !== undefined || range !== undefined);
  return (
    <div className="trace-bar">
      <strong className="truncate">{shown.events.trace.devices.map(({ name }) => name).join(', ')}</strong>
      <Shares totals={shown.totals} />
      <Failures shown={shown} />
      <span className="spacer" />
      <IconButton icon="zoom-out" label={t`Zoom Timeline Out`} onPress={zoomOut} />
      <IconButton icon="zoom-in" label={t`Zoom Timeline In`} onPress={zoomIn} />
      <IconButton icon="target" label={t`Zoom to Selection`} isDisabled={!hasSelection} onPress={zoomToSelection} />
      <IconButton icon="screen-full" label={t`Fit Timeline`} onPress={fit} />
      <IconButton icon="export" label={t`Export Chrome Trace`} onPress={() => attempt(exportTrace)} />
    </div>
  );
}

function Tables({ shown }: { shown: Shown }) {
  const page = useTrace((state) => state.page);
  const text = useTrace((state) => state.text);
  return (
    <>
      <div className="trace-bar">
        <ToggleButtonGroup
          className="trace-pages"
          aria-label={t`Table`}
          disallowEmptySelection
          selectedKeys={[page]}
          onSelectionChange={([chosen]) => useTrace.setState({ page: chosen as TraceState['page'] })}
        >
          <ToggleButton id="events" className="button">{t`Events`}</ToggleButton>
          <ToggleButton id="summary" className="button">{t`Summary`}</ToggleButton>
        </ToggleButtonGroup>
        <input
          className="text-input"
          type="search"
          aria-label={t`Filter the trace`}
          placeholder={t`Filter`}
          value={text}
          onChange={({ target }) => useTrace.setState({ text: target.value })}
        />
        {page === 'events' && <EventFilter shown={shown} />}
        {page === 'events' && <Measured />}
      </div>
      {page === 'events' ? <EventTable shown={shown} /> : <SummaryTable shown={shown} />}
    </>
  );
}

function NoTrace() {
  const isTracing = useTrace((state) => state.activity === 'trace');
  const isLoading = useTrace((state) => state.isLoading);
  if (isLoading)
    return (
      <EmptyState icon="pulse" title={t`Reading the trace…`}>
        <progress aria-label={t`Reading the trace`} />
      </EmptyState>
    );
  return isTracing ? (
    <EmptyState icon="pulse" title={t`Tracing…`}>
      <p>{t`The timeline appears when the program ends or you stop it.`}</p>
      <Button icon="debug-stop" onPress={() => attempt(() => request('build.stop'))}>{t`Stop and Show`}</Button>
    </EmptyState>
  ) : (
    <EmptyState icon="pulse" title={t`Nothing has been traced yet`}>
      <p>{t`A trace shows every CUDA call, kernel, copy and allocation of a run. The source needs no change.`}</p>
      <Button icon="pulse" onPress={() => attempt(startTrace)}>{t`Trace the Program`}</Button>
    </EmptyState>
  );
}

export function TracePanel() {
  const shown = useTrace((state) => state.shown);
  if (!shown) return <NoTrace />;
  if (shown.events.count === 0)
    return (
      <EmptyState icon="pulse" title={t`The trace is empty`}>
        <p>{t`No CUDA call was seen. Look in Output and Problems for what happened, then trace again.`}</p>
      </EmptyState>
    );
  return (
    <Group key={shown.id} className="trace" orientation="vertical">
      <Panel minSize={90} defaultSize="52%" className="region trace-top">
        <div className="region">
          <TimelineBar shown={shown} />
          <Overview shown={shown} />
          <Timeline shown={shown} />
        </div>
        <Details shown={shown} />
      </Panel>
      <Separator className="splitter" aria-label={t`Timeline and table`} />
      <Panel minSize={60} className="region trace-tables">
        <Tables shown={shown} />
      </Panel>
    </Group>
  );
}
