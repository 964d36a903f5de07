import { useMemo, useState } from 'react';
import { finish } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { formatDuration } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import { figure } from '../../../protocol/words';
import { Icon } from '../../ui/controls';
import { Select } from '../../ui/select';
import { hasFailed, labelOf } from './events';
import { Grid } from './grid';
import { KINDS, sortRows, wordsOf, type Filter, type Sorting } from './rows';
import { select, useTrace, zoomToEvent, type Shown } from './store';
import { summaryColumns, timeOf, type Total } from './summary';

const KIND_OPTIONS = Object.entries(KINDS).map(([value, label]) => ({ value: value as Filter['kind'], label }));

const GROUPS: { group: Total['group']; color: string; describe: (share: string) => string }[] = [
  { group: 'kernels', color: '--accent', describe: (share) => t`Kernels ${share}` },
  { group: 'copies', color: '--warning', describe: (share) => t`Copies ${share}` },
  { group: 'memsets', color: '--syntax-comment', describe: (share) => t`Memsets ${share}` },
];

const Swatch = ({ color = '--text' }) => <span className="trace-swatch" style={{ background: `var(${color})` }} />;

/** How the device's busy time divides. */
export function Shares({ totals }: { totals: Total[] }) {
  const allNs = timeOf(totals);
  const parts = GROUPS.map((part) => ({ ...part, timeNs: timeOf(totals.filter(({ group }) => group === part.group)) }));
  return (
    <div className="trace-shares" role="group" aria-label={t`Share of device time`}>
      {parts
        .filter(({ timeNs }) => timeNs > 0)
        .map(({ group, color, describe, timeNs }) => (
          <span key={group} title={formatDuration(timeNs)}>
            <Swatch color={color} />
            {describe(percent(timeNs / allNs))}
          </span>
        ))}
    </div>
  );
}

export function EventFilter({ shown }: { shown: Shown }) {
  const kind = useTrace((state) => state.kind);
  const count = useTrace((state) => state.rows.length);
  return (
    <>
      <Select
        label={t`Kind of event`}
        value={kind}
        options={KIND_OPTIONS}
        onChange={(chosen) => useTrace.setState({ kind: chosen })}
      />
      <span className="muted truncate" role="status">
        {t`${figure(count)} of ${figure(shown.events.count)}`}
      </span>
    </>
  );
}

export function EventTable({ shown: { events, columns } }: { shown: Shown }) {
  const rows = useTrace((state) => state.rows);
  const sorting = useTrace((state) => state.sorting);
  const selected = useTrace((state) => state.selected);
  const isArranging = useTrace((state) => state.isArranging);
  const selectedIndex = useMemo(() => rows.indexOf(selected ?? -1), [rows, selected]);
  return (
    <>
      <Grid
        label={t`Events`}
        {...{ columns, rows, sorting, selectedIndex }}
        isBusy={isArranging}
        onSort={(chosen) => useTrace.setState({ sorting: chosen })}
        onSelect={select}
        onAction={zoomToEvent}
        mark={(id) =>
          hasFailed(events, id) ? (
            <Icon name="error" className="error-text" />
          ) : (
            <Swatch color={labelOf(events, id).color} />
          )
        }
      />
      {rows.length === 0 && !isArranging && (
        <p className="trace-none">{t`No event matches. Change or clear the filter.`}</p>
      )}
    </>
  );
}

/** Choosing a line selects its longest event. */
export function SummaryTable({ shown: { totals } }: { shown: Shown }) {
  const [sorting, setSorting] = useState<Sorting>({ column: t`Total`, isDescending: true });
  const text = useTrace((state) => state.text);
  const selected = useTrace((state) => state.selected);
  const columns = useMemo(() => summaryColumns(totals), [totals]);
  const sorted = useMemo(
    () => finish(sortRows(Uint32Array.from(totals.keys()), columns, sorting)),
    [totals, columns, sorting],
  );
  const rows = useMemo(
    () => sorted.filter((id) => wordsOf(text).every((word) => totals[id]?.name.toLowerCase().includes(word))),
    [sorted, totals, text],
  );
  return (
    <>
      <Grid
        label={t`Summary`}
        {...{ columns, rows, sorting }}
        selectedIndex={rows.findIndex((id) => totals[id]?.longest === selected)}
        onSort={setSorting}
        onSelect={(id) => select(totals[id]?.longest)}
        onAction={(id) => zoomToEvent(totals[id]?.longest)}
        mark={(id) => <Swatch color={totals[id]?.color} />}
      />
      {rows.length === 0 && (
        <p className="trace-none">
          {text
            ? t`No kernel matches. Change or clear the filter.`
            : t`No kernel or copy ran. The events show the calls.`}
        </p>
      )}
    </>
  );
}
