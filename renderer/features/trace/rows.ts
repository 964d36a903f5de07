/** The table of events: its columns, and which rows it has in what order. */
import type { Job } from '../../../protocol/frame-statistics';
import { t, tAs } from '../../../protocol/i18n';
import { formatSizes } from '../../../protocol/launch-faults';
import { formatDuration, formatTime } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import { NO_ROW, sizesAt } from '../../../protocol/trace-model';
import { formatBytes } from '../../../protocol/words';
import { errorOf, hasFailed, nameOf, placeOf, rowIn, tableOf, type Events } from './events';
import { formatPlace } from './format';
import { inSteps, sortIds } from './sort';
import type { Range } from './time-range';

/** Rows are known by a number. */
export interface Column {
  title: string;
  /** In pixels. A column with none takes what is left, within limits. */
  width?: number;
  isFigure?: boolean;
  text: (id: number) => string;
  /** 0 or more, or NaN for a row that has no value. */
  key: (id: number) => number;
}

/** Sorted from the earliest at first, unlike other figures. */
export const START_TITLE = tAs('time')`Start`;

export interface Sorting {
  column: string;
  isDescending: boolean;
}

export const KINDS = {
  all: t`All events`,
  launches: t`Kernels`,
  transfers: t`Copies and memsets`,
  allocations: t`Allocations`,
  calls: t`Calls`,
  failures: t`Failed calls`,
};

export interface Filter {
  kind: keyof typeof KINDS;
  /** Each word must be in the event's name, error, lane or source line. */
  text: string;
  range?: Range;
}

const collator = new Intl.Collator('en', { numeric: true });

/** The place of each text in alphabetical order. */
export function ranksOf(texts: string[]): number[] {
  const ranks = new Map([...new Set(texts)].sort(collator.compare).map((text, rank) => [text, rank]));
  return texts.map((text) => ranks.get(text) ?? 0);
}

export function figureColumn(
  title: string,
  width: number,
  key: Column['key'],
  format: (value: number) => string,
): Column {
  return { title, width, isFigure: true, key, text: (id) => (Number.isNaN(key(id)) ? '' : format(key(id))) };
}

export function eventColumns(events: Events): Column[] {
  const { trace, startNs, endNs, label, track, call } = events;
  const { launches, transfers, allocations } = trace;
  const nameRanks = ranksOf(events.labels.map(({ name }) => name));
  const placeRanks = ranksOf(trace.places.map(formatPlace));
  const launchOf = (id: number) => rowIn(events, 'launches', id);
  const ofLaunch = (read: (row: number) => number | null | undefined) => (id: number) =>
    launchOf(id) === NO_ROW ? NaN : (read(launchOf(id)) ?? NaN);
  const sizes = (title: string, column: Uint32Array): Column => ({
    title,
    width: 84,
    isFigure: true,
    text: (id) => (launchOf(id) === NO_ROW ? '' : formatSizes(sizesAt(column, launchOf(id)))),
    key: ofLaunch((row) => (column[3 * row] ?? 0) * (column[3 * row + 1] ?? 0) * (column[3 * row + 2] ?? 0)),
  });
  const bytesOf = (id: number) => {
    const table = tableOf(events, id);
    const column = table === 'transfers' ? transfers.bytes : table === 'allocations' ? allocations.bytes : undefined;
    return column?.[id - events.first[table]] ?? NaN;
  };
  const registersOf = ofLaunch((row) => trace.kernels[launches.kernel[row] ?? 0]?.registers);
  const occupancyOf = ofLaunch((row) => launches.occupancy[row]);
  const gpuColumns = [
    figureColumn(t`Registers`, 72, registersOf, String),
    figureColumn(t`Occupancy`, 82, occupancyOf, percent),
  ];
  return [
    {
      title: t`Name`,
      text: (id) => (hasFailed(events, id) ? `${nameOf(events, id)}: ${errorOf(events, id)}` : nameOf(events, id)),
      key: (id) => nameRanks[label[id] ?? 0] ?? 0,
    },
    figureColumn(
      START_TITLE,
      92,
      (id) => startNs[id] ?? 0,
      (timeNs) => formatTime(timeNs, trace.durationNs, Math.min(1000, trace.durationNs / 1000)),
    ),
    figureColumn(t`Duration`, 76, (id) => (endNs[id] ?? 0) - (startNs[id] ?? 0), formatDuration),
    {
      title: tAs('timeline')`Lane`,
      width: 108,
      text: (id) => events.tracks[track[id] ?? 0] ?? '',
      key: (id) => track[id] ?? 0,
    },
    sizes(t`Grid`, launches.grid),
    sizes(t`Block`, launches.block),
    ...(trace.kernels.some(({ registers }) => registers !== null) ? gpuColumns : []),
    figureColumn(t`Size`, 76, bytesOf, formatBytes),
    {
      title: t`Source`,
      width: 104,
      text: (id) => formatPlace(placeOf(events, id)),
      key: (id) => (call[id] === NO_ROW ? NaN : (placeRanks[trace.calls.place[call[id] ?? 0] ?? NO_ROW] ?? NaN)),
    },
  ];
}

/** `ids` are in the order that breaks ties. */
export function* sortRows(ids: Uint32Array, columns: Column[], { column, isDescending }: Sorting): Job<Uint32Array> {
  const key = columns.find(({ title }) => title === column)?.key;
  return key ? yield* sortIds(ids, key, isDescending) : ids;
}

export const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/).filter(Boolean);

/** Texts are searched once each, and rows only look the answers up. */
function wordTest(events: Events, word: string): (id: number) => boolean {
  const { trace, label, track, call, first } = events;
  const search = (texts: string[]) => texts.map((text) => text.toLowerCase().includes(word));
  const [inLabel, inTrack] = [search(events.labels.map(({ name }) => name)), search(events.tracks)];
  // One on, so that NO_ROW has a place.
  const [inPlace, inError] = [search(['', ...trace.places.map(formatPlace)]), search(['', ...trace.names])];
  const { place, error } = trace.calls;
  return (id) =>
    inLabel[label[id] ?? 0] === true ||
    inTrack[track[id] ?? 0] === true ||
    (call[id] !== NO_ROW && inPlace[(place[call[id] ?? 0] ?? NO_ROW) + 1] === true) ||
    (id < first.launches && inError[(error[id] ?? NO_ROW) + 1] === true);
}

export function* filterRows(events: Events, ids: Uint32Array, { kind, text, range }: Filter): Job<Uint32Array> {
  const tests = wordsOf(text).map((word) => wordTest(events, word));
  if (range) tests.unshift((id) => (events.startNs[id] ?? 0) <= range.toNs && (events.endNs[id] ?? 0) >= range.fromNs);
  if (kind !== 'all')
    tests.unshift((id) => (kind === 'failures' ? hasFailed(events, id) : tableOf(events, id) === kind));
  let rows = ids;
  for (const passes of tests) {
    const [source, kept] = [rows, new Uint32Array(rows.length)];
    let count = 0;
    yield* inSteps(source.length, (from, to) => {
      for (let at = from; at < to; at++) if (passes(source[at] ?? 0)) kept[count++] = source[at] ?? 0;
    });
    rows = kept.subarray(0, count);
  }
  return rows;
}
