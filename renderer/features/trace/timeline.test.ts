import fc from 'fast-check';
import { expect, test } from 'vitest';
import { finish } from '../../../protocol/frame-statistics';
import { formatDuration, formatTime } from '../../../protocol/measures';
import { formatBytes } from '../../../protocol/words';
import { generateTrace } from '../../../testing/generated-trace';
import { describeEvent } from './describe';
import { hasFailed, linksOf, listEvents, nameOf, rangeOf, tableOf } from './events';
import { eventAt, MAX_LANES, packLanes, visitMarks, type Lane } from './lanes';
import { eventColumns, filterRows, sortRows } from './rows';
import { sortIds } from './sort';
import { addUp, timeOf } from './summary';
import { overlaps, placeView, type Range } from './time-range';

const trace = generateTrace(10_000);
const events = finish(listEvents(trace));
const { lanes, laneOf } = finish(packLanes(events));
const all = [...events.byTime];
const whole = { fromNs: 0, toNs: trace.durationNs };

function marksOf(lane: Lane, view: Range, width: number) {
  const marks: { id: number; left: number; right: number; cover: number }[] = [];
  visitMarks(lane, view, width, (id, left, right, cover) => marks.push({ id, left, right, cover }));
  return marks;
}

test('sorting agrees with a stable comparison sort, and leaves missing values last', () => {
  const key = fc.oneof(
    fc.constant(NaN),
    fc.nat(5),
    fc.maxSafeNat(),
    fc.nat(64).map((part) => part / 64),
  );
  const sorts = fc.property(fc.array(key), fc.boolean(), (keys, isDescending) => {
    const ids = Uint32Array.from(keys.keys()).reverse();
    const rank = (id: number) =>
      Number.isNaN(keys[id]) ? Number.MAX_VALUE : (isDescending ? -1 : 1) * (keys[id] ?? 0);
    const expected = [...ids].sort((a, b) => rank(a) - rank(b));
    expect([...finish(sortIds(ids, (id) => keys[id] ?? NaN, isDescending))]).toEqual(expected);
  });
  fc.assert(sorts, { seed: 1, numRuns: 60 });
});

test('every event is in one lane of its track, and no two overlap there', () => {
  expect(lanes.flatMap(({ ids }) => [...ids]).sort((a, b) => a - b)).toEqual([...all.keys()]);
  for (const [index, { ids, startNs, endNs, track }] of lanes.entries()) {
    expect(ids.every((id) => laneOf[id] === index && events.track[id] === track)).toBe(true);
    expect(startNs.every((timeNs, at) => timeNs >= (endNs[at - 1] ?? 0))).toBe(true);
  }
  expect(lanes.map(({ track }) => events.tracks[track])).toEqual([
    'Host thread 1',
    'Host thread 2',
    'Default stream',
    'Stream 1',
    'Stream 2',
    ...Array.from({ length: MAX_LANES }, () => 'Allocations'),
  ]);
});

test('at any zoom the marks are bounded by the pixels, and each event in view is under one', () => {
  const width = 200;
  const draws = fc.property(fc.nat(16), fc.nat(trace.durationNs), fc.constantFrom(...lanes), (depth, timeNs, lane) => {
    const view = placeView(trace.durationNs, trace.durationNs / 2 ** depth, timeNs, 0.5);
    const marks = marksOf(lane, view, width);
    expect(marks.length).toBeLessThanOrEqual(2 * width);
    const unmarked = lane.ids.filter((id) => {
      const range = rangeOf(events, id);
      const x = Math.max(0, ((range.fromNs - view.fromNs) / (view.toNs - view.fromNs)) * width);
      return overlaps(range, view) && !marks.some(({ left, right }) => left - 1 <= x && x <= right + 1);
    });
    expect([...unmarked]).toEqual([]);
  });
  fc.assert(draws, { seed: 2, numRuns: 150 });
});

test("a crowded lane's shades add up to its busy time", () => {
  const [lane] = lanes as [Lane];
  const pixels = marksOf(lane, whole, 100).reduce((sum, { cover }) => sum + cover, 0);
  const busyNs = lane.ids.reduce((sum, id) => sum + rangeOf(events, id).toNs - rangeOf(events, id).fromNs, 0);
  expect(pixels / 100).toBeCloseTo(busyNs / trace.durationNs, 5);
});

test('the pointer finds the event under it, and a failure among its neighbours', () => {
  for (const id of all.filter((one) => tableOf(events, one) === 'calls').slice(0, 200)) {
    const [lane, { fromNs, toNs }] = [lanes[laneOf[id] ?? 0] as Lane, rangeOf(events, id)];
    expect(eventAt(lane, (fromNs + toNs) / 2, 0)).toBe(id);
    if (hasFailed(events, id)) expect(hasFailed(events, eventAt(lane, fromNs + 20_000, 30_000) ?? 0)).toBe(true);
  }
  expect(eventAt(lanes[0] as Lane, 2 * trace.durationNs, 1000)).toBeUndefined();
});

test("lanes have CUDA's numbers for devices, whichever was used first", () => {
  const devices = [3, 1].map((number) => ({ number, name: 'GPU', architecture: 'sm_90' }));
  expect(finish(listEvents({ ...trace, devices })).tracks).toEqual(
    expect.arrayContaining(['Device 3, default stream', 'Device 3, allocations', 'Device 1, allocations']),
  );
});

test('a launch and its kernel lead to each other', () => {
  const kernel = events.first.launches + 7;
  const [call = NaN] = linksOf(events, kernel);
  expect(nameOf(events, call)).toBe('cudaLaunchKernel');
  expect(linksOf(events, call)).toEqual([kernel]);
  expect(Object.fromEntries(describeEvent(events, kernel))).toMatchObject({ Block: '16 x 16', Launch: '8' });
});

test('filters combine, and words may be in the name, the error, the lane or the source', () => {
  const rows = (filter: object) => [...finish(filterRows(events, events.byTime, { kind: 'all', text: '', ...filter }))];
  const failures = all.filter((id) => hasFailed(events, id));
  expect(failures.length).toBeGreaterThan(100);
  expect(rows({ kind: 'failures' })).toEqual(failures);
  expect(rows({ text: ' INVALIDvalue ' })).toEqual(failures);
  expect(rows({ text: 'main.cu:40' })).toEqual(failures);
  const range = { fromNs: 1e6, toNs: 2e6 };
  const wanted = all.filter(
    (id) => nameOf(events, id) === 'reduce<float>' && events.track[id] === 2 && overlaps(range, rangeOf(events, id)),
  );
  expect(wanted.length).toBeGreaterThan(0);
  expect(rows({ kind: 'launches', text: '<float> default', range })).toEqual(wanted);
  expect(rows({ text: '.*' })).toEqual([]);
});

test('sorting by a column puts its largest first', () => {
  const columns = eventColumns(events);
  const [first = NaN] = finish(sortRows(events.byTime, columns, { column: 'Registers', isDescending: true }));
  const texts = Object.fromEntries(columns.map(({ title, text }) => [title, text(first)]));
  expect(texts).toMatchObject({
    Name: 'scan',
    Registers: '48',
    Occupancy: '33%',
    Grid: '32 x 8',
    Source: 'main.cu:10',
  });
});

test('the summary accounts for all the time of kernels and transfers', () => {
  const totals = finish(addUp(events));
  const work = all.filter((id) => id >= events.first.launches && id < events.first.allocations);
  expect(timeOf(totals)).toBe(work.reduce((sum, id) => sum + rangeOf(events, id).toNs - rangeOf(events, id).fromNs, 0));
  for (const { name, longest, maxNs } of totals) {
    expect(nameOf(events, longest)).toBe(name);
    expect(rangeOf(events, longest).toNs - rangeOf(events, longest).fromNs).toBe(maxNs);
  }
});

test('figures have three digits and a unit', () => {
  expect([0, 999, 1234, 999_700, 45e6, 4e12].map(formatDuration)).toEqual([
    '0 ns',
    '999 ns',
    '1.23 µs',
    '1.00 ms',
    '45.0 ms',
    '4000 s',
  ]);
  expect([1, 1000, 1024, 5.5 * 2 ** 20].map(formatBytes)).toEqual(['1 byte', '1,000 bytes', '1 KiB', '5.5 MiB']);
  expect(formatTime(1_200_000_500, 1.3e9, 500)).toBe('1.2000005 s');
});
