/** A trace's four tables as one list. An event's id is its position: calls come first, so a call's id is its row. */
import type { Job } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { TABLES, type Table } from '../../../protocol/trace';
import {
  countEvents,
  MEMORY_KINDS,
  NO_ROW,
  placeOfCall,
  TRANSFER_KINDS,
  type SourcePlace,
  type Trace,
  type TransferKind,
} from '../../../protocol/trace-model';
import { MEMORY_NAMES, TRANSFER_NAMES } from '../../../protocol/trace-words';
import { inSteps, sortIds } from './sort';
import type { Range } from './time-range';

/** What events are called and how they look. The colour is a token of the theme. */
export interface Label {
  name: string;
  color: string;
  /** The bar takes ordinary text. */
  isPale?: boolean;
}

export interface Events {
  trace: Trace;
  count: number;
  /** The id of each table's first row. */
  first: Record<Table, number>;
  labels: Label[];
  /** Threads, then streams, then each device's memory. */
  tracks: string[];
  startNs: Float64Array;
  endNs: Float64Array;
  label: Uint32Array;
  track: Uint32Array;
  /** The call that asked for it, which for a call is itself, or `NO_ROW`. */
  call: Int32Array;
  /** All ids, in order of their starts. */
  byTime: Uint32Array;
}

const KERNEL_COLORS = ['--accent', '--syntax-keyword', '--syntax-directive', '--syntax-cuda', '--syntax-type'];

export const TRANSFER_LABELS: Record<TransferKind, Label> = {
  'host-to-device': { name: TRANSFER_NAMES['host-to-device'], color: '--warning' },
  'device-to-host': { name: TRANSFER_NAMES['device-to-host'], color: '--syntax-string' },
  'device-to-device': { name: TRANSFER_NAMES['device-to-device'], color: '--syntax-function' },
  'host-to-host': { name: TRANSFER_NAMES['host-to-host'], color: '--syntax-function' },
  set: { name: TRANSFER_NAMES.set, color: '--syntax-comment' },
};

/** A graph may have thousands of kernels, and no more than these are linked to its launch. */
const MAX_LINKS = 200;

export const kernelColor = (kernel: number): string => KERNEL_COLORS[kernel % KERNEL_COLORS.length] ?? '--accent';

function nameTracks({ threads, streams, devices }: Trace): string[] {
  const isAlone = devices.length === 1;
  return [
    ...threads.map((_, thread) => t`Host thread ${thread + 1}`),
    ...streams.map(({ device: row, number }) => {
      const device = devices[row]?.number;
      if (isAlone) return number === 0 ? t`Default stream` : t`Stream ${number}`;
      return number === 0 ? t`Device ${device}, default stream` : t`Device ${device}, stream ${number}`;
    }),
    ...devices.map(({ number }) => (isAlone ? t`Allocations` : t`Device ${number}, allocations`)),
  ];
}

export function* listEvents(trace: Trace): Job<Events> {
  const { calls, launches, transfers, allocations, threads, streams } = trace;
  const count = countEvents(trace);
  const own: Record<Table, { labels: Label[]; label: ArrayLike<number>; track: Uint32Array; firstTrack: number }> = {
    calls: {
      labels: trace.names.map((name) => ({ name, color: '--border-strong', isPale: true })),
      label: calls.name,
      track: calls.thread,
      firstTrack: 0,
    },
    launches: {
      labels: trace.kernels.map(({ name }, kernel) => ({ name, color: kernelColor(kernel) })),
      label: launches.kernel,
      track: launches.stream,
      firstTrack: threads.length,
    },
    transfers: {
      labels: TRANSFER_KINDS.map((kind) => TRANSFER_LABELS[kind]),
      label: transfers.kind,
      track: transfers.stream,
      firstTrack: threads.length,
    },
    allocations: {
      labels: MEMORY_KINDS.map((kind) => ({ name: MEMORY_NAMES[kind], color: '--editor-selection', isPale: true })),
      label: allocations.kind,
      track: allocations.device,
      firstTrack: threads.length + streams.length,
    },
  };
  const [startNs, endNs] = [new Float64Array(count), new Float64Array(count)];
  const [label, track, ids] = [new Uint32Array(count), new Uint32Array(count), new Uint32Array(count)];
  const call = new Int32Array(count);
  const first = { calls: 0, launches: 0, transfers: 0, allocations: 0 };
  let [firstId, firstLabel] = [0, 0];
  for (const name of TABLES) {
    const [table, columns] = [trace[name], own[name]];
    const callers = 'call' in table ? table.call : undefined;
    first[name] = firstId;
    yield* inSteps(table.count, (from, to) => {
      for (let row = from, id = firstId + from; row < to; row++, id++) {
        ids[id] = id;
        startNs[id] = table.startNs[row] ?? 0;
        endNs[id] = table.endNs[row] ?? 0;
        label[id] = firstLabel + (columns.label[row] ?? 0);
        track[id] = columns.firstTrack + (columns.track[row] ?? 0);
        call[id] = callers?.[row] ?? row;
      }
    });
    firstId += table.count;
    firstLabel += columns.labels.length;
  }
  const labels = TABLES.flatMap((name) => own[name].labels);
  const byTime = yield* sortIds(ids, (id) => startNs[id] ?? 0);
  return { trace, count, first, labels, tracks: nameTracks(trace), startNs, endNs, label, track, call, byTime };
}

export function tableOf({ first }: Events, id: number): Table {
  if (id < first.launches) return 'calls';
  return id < first.transfers ? 'launches' : id < first.allocations ? 'transfers' : 'allocations';
}

/** The event's row in that table, or `NO_ROW` if it is in another. */
export const rowIn = (events: Events, table: Table, id: number): number =>
  tableOf(events, id) === table ? id - events.first[table] : NO_ROW;

export const labelOf = ({ labels, label }: Events, id: number): Label =>
  labels[label[id] ?? 0] ?? { name: '', color: '--text' };

export function nameOf(events: Events, id: number): string {
  const number = events.trace.allocations.number[rowIn(events, 'allocations', id)];
  return number === undefined ? labelOf(events, id).name : `${labelOf(events, id).name} #${number}`;
}

export const rangeOf = ({ startNs, endNs }: Events, id: number): Range => ({
  fromNs: startNs[id] ?? 0,
  toNs: endNs[id] ?? 0,
});

export const hasFailed = ({ trace }: Events, id: number): boolean =>
  id < trace.calls.count && trace.calls.error[id] !== NO_ROW;

export const errorOf = (events: Events, id: number): string | undefined =>
  hasFailed(events, id) ? events.trace.names[events.trace.calls.error[id] ?? NO_ROW] : undefined;

export const placeOf = ({ trace, call }: Events, id: number): SourcePlace | null =>
  placeOfCall(trace, call[id] ?? NO_ROW);

/** For a call, what it launched, copied, allocated or freed. For anything else, its calls. */
export function linksOf(events: Events, id: number): number[] {
  const { call, first, trace } = events;
  const { freeCall } = trace.allocations;
  if (id >= first.launches)
    return [call[id], freeCall[rowIn(events, 'allocations', id)]].flatMap((row = NO_ROW) => (row < 0 ? [] : row));
  const freed = freeCall.indexOf(id);
  const links = freed < 0 ? [] : [first.allocations + freed];
  for (let at = call.indexOf(id, first.launches); at >= 0 && links.length < MAX_LINKS; at = call.indexOf(id, at + 1))
    links.push(at);
  return links;
}
