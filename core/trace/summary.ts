/** A trace in a few tables, for the command line. */
import path from 'node:path';
import { plural, t, tAs } from '../../protocol/i18n';
import { formatSizes } from '../../protocol/launch-faults';
import { formatDuration } from '../../protocol/measures';
import { percent } from '../../protocol/occupancy';
import {
  countEvents,
  MEMORY_KINDS,
  NO_ROW,
  placeOfCall,
  TRANSFER_KINDS,
  type SourcePlace,
  type Spans,
  type Trace,
} from '../../protocol/trace-model';
import { MEMORY_NAMES, TRANSFER_NAMES } from '../../protocol/trace-words';
import { columnsOf, figure, padded } from '../../protocol/words';

const MAX_LISTED_ALLOCATIONS = 1000;
const MAX_PRINTED_ROWS = 20;
const MAX_NAME_CHARACTERS = 60;
const LINE = t`Line`;

/** For each name that occurs, the longest in all first. */
function totalsBy<Name extends string>(
  { startNs, endNs }: Spans,
  column: Uint8Array | Uint32Array,
  names: readonly Name[],
  amounts?: ArrayLike<number>,
) {
  const totals = names.map((name) => ({ name, count: 0, totalNs: 0, amount: 0 }));
  for (const [row, name] of column.entries()) {
    const total = totals[name];
    if (!total) continue;
    total.count++;
    total.totalNs += (endNs[row] ?? 0) - (startNs[row] ?? 0);
    total.amount += amounts?.[row] ?? 0;
  }
  return totals.filter((total) => total.count > 0).sort((a, b) => b.totalNs - a.totalNs);
}

export function summarize(trace: Trace) {
  const { durationNs, devices, calls, names, transfers, allocations } = trace;
  const failures = Uint8Array.from(calls.error, (error) => Number(error !== NO_ROW));
  return {
    durationNs,
    events: countEvents(trace),
    devices,
    kernels: trace.kernels.map((kernel) => ({ ...kernel, longest: trace.launches.number[kernel.longest] ?? 0 })),
    transfers: totalsBy(transfers, transfers.kind, TRANSFER_KINDS, transfers.bytes).map(
      ({ name, amount, ...total }) => ({ kind: name, ...total, bytes: amount }),
    ),
    calls: totalsBy(calls, calls.name, names, failures).map(({ amount, ...total }) => ({ ...total, failed: amount })),
    allocationCount: allocations.count,
    allocations: Array.from(allocations.number.subarray(0, MAX_LISTED_ALLOCATIONS), (number, row) => ({
      number,
      kind: MEMORY_KINDS[allocations.kind[row] ?? 0],
      bytes: allocations.bytes[row] ?? 0,
      freed: allocations.freeCall[row] !== NO_ROW,
      place: placeOfCall(trace, allocations.call[row] ?? NO_ROW),
    })),
  };
}

type Summary = ReturnType<typeof summarize>;

const line = (place: SourcePlace | null) => (place ? `${path.basename(place.file)}:${place.line}` : '');
const shortened = (name: string) =>
  name.length > MAX_NAME_CHARACTERS ? `${name.slice(0, MAX_NAME_CHARACTERS - 3)}...` : name;

/** The first column and the one called Line are text, and the others are figures. Empty columns are left out. */
function table<Row>(rows: Row[], columns: Record<string, (row: Row) => string>, total = rows.length): string[] {
  if (rows.length === 0) return [];
  const shown = rows.slice(0, MAX_PRINTED_ROWS);
  const aligned = Object.entries(columns).flatMap(([title, cell], index) => {
    const cells = [title, ...shown.map(cell)];
    const width = Math.max(...cells.map(columnsOf));
    if (!cells.slice(1).some(Boolean)) return [];
    return [cells.map((text) => padded(text, width, index === 0 || title === LINE ? 'left' : 'right'))];
  });
  const lines = Array.from({ length: shown.length + 1 }, (_, row) =>
    aligned
      .map((cells) => cells[row])
      .join('  ')
      .trimEnd(),
  );
  return [[...lines, ...(total > shown.length ? [t`and ${figure(total - shown.length)} more`] : [])].join('\n')];
}

export function describeSummary(summary: Summary): string {
  return [
    t`${plural(summary.events, '# event', '# events')} in ${formatDuration(summary.durationNs)}`,
    ...table(summary.kernels, {
      [t`Kernel`]: ({ name }) => shortened(name),
      [tAs('column')`Launches`]: ({ launches }) => figure(launches),
      [t`Total`]: ({ totalNs }) => formatDuration(totalNs),
      [t`Mean`]: ({ totalNs, launches }) => formatDuration(totalNs / launches),
      [t`Grid`]: ({ grid, sizesVary }) => formatSizes(grid) + (sizesVary ? '*' : ''),
      [t`Block`]: ({ block }) => formatSizes(block),
      [tAs('column')`Shared`]: ({ sharedBytes }) => figure(sharedBytes),
      [t`Registers`]: ({ registers }) => String(registers ?? ''),
      [t`Occupancy`]: ({ occupancy }) => (occupancy === null ? '' : percent(occupancy)),
      [LINE]: ({ place }) => line(place),
    }),
    ...(summary.kernels.some(({ sizesVary }) => sizesVary) ? [t`* Sizes vary. These are the longest launch's.`] : []),
    ...table(summary.transfers, {
      [t`Transfer`]: ({ kind }) => TRANSFER_NAMES[kind],
      [t`Count`]: (total) => figure(total.count),
      [t`Total`]: ({ totalNs }) => formatDuration(totalNs),
      [t`Bytes`]: ({ bytes }) => figure(bytes),
    }),
    ...table(summary.calls, {
      [t`Call`]: ({ name }) => name,
      [t`Count`]: (total) => figure(total.count),
      [t`Total`]: ({ totalNs }) => formatDuration(totalNs),
      [t`Failed`]: ({ failed }) => (failed > 0 ? figure(failed) : ''),
    }),
    ...table(
      summary.allocations,
      {
        [t`Allocation`]: ({ number }) => String(number),
        [t`Kind`]: ({ kind }) => (kind ? MEMORY_NAMES[kind] : ''),
        [t`Bytes`]: ({ bytes }) => figure(bytes),
        [tAs('column')`Freed`]: ({ freed }) => (freed ? t`yes` : t`no`),
        [LINE]: ({ place }) => line(place),
      },
      summary.allocationCount,
    ),
  ].join('\n\n');
}
