/** The rows of the timeline. Events in one lane never overlap, so what lies under a pixel is found by bisection. */
import { bisectLeft, bisectRight } from 'd3-array';
import { clamp } from '../../../protocol/clamp';
import type { Job } from '../../../protocol/frame-statistics';
import { hasFailed, type Events } from './events';
import { inSteps } from './sort';
import { lengthOf, type Range } from './time-range';

/** What overlaps more deeply than this shares a track's last lane. */
export const MAX_LANES = 16;
/** Anything narrower is drawn together with its neighbours. */
const BAR_PIXELS = 2;

export interface Lane {
  track: number;
  ids: Uint32Array;
  startNs: Float64Array;
  endNs: Float64Array;
  /** The time that the events before each position take. It is one longer than the rest. */
  busyNs: Float64Array;
  /** Of the calls that failed, in order. */
  failures: { ids: number[]; startNs: number[] };
}

export interface Lanes {
  lanes: Lane[];
  /** By event id. */
  laneOf: Uint32Array;
}

export function* packLanes(events: Events): Job<Lanes> {
  const { count, byTime, startNs, endNs, track } = events;
  const tracks = events.tracks.map(() => ({ freeNs: [] as number[], sizes: [] as number[], firstLane: 0 }));
  const laneOf = new Uint32Array(count);
  yield* inSteps(count, (from, to) => {
    for (const id of byTime.subarray(from, to)) {
      const { freeNs = [], sizes = [] } = tracks[track[id] ?? 0] ?? {};
      let depth = 0;
      while (depth < MAX_LANES - 1 && (freeNs[depth] ?? 0) > (startNs[id] ?? 0)) depth++;
      freeNs[depth] = endNs[id] ?? 0;
      sizes[depth] = (sizes[depth] ?? 0) + 1;
      laneOf[id] = depth;
    }
  });

  const lanes: Lane[] = [];
  for (const [index, packed] of tracks.entries()) {
    packed.firstLane = lanes.length;
    for (const size of packed.sizes) {
      const times = {
        startNs: new Float64Array(size),
        endNs: new Float64Array(size),
        busyNs: new Float64Array(size + 1),
      };
      lanes.push({ track: index, ids: new Uint32Array(size), ...times, failures: { ids: [], startNs: [] } });
    }
  }

  const filled = new Uint32Array(lanes.length);
  yield* inSteps(count, (from, to) => {
    for (const id of byTime.subarray(from, to)) {
      const index = (laneOf[id] ?? 0) + (tracks[track[id] ?? 0]?.firstLane ?? 0);
      const [lane, at] = [lanes[index], filled[index] ?? 0];
      if (lane) append(lane, at, id, events);
      filled[index] = at + 1;
      laneOf[id] = index;
    }
  });
  return { lanes, laneOf };
}

/** In a lane that overflows, an event cuts short the one before it, and stands for whatever is left of that. */
function append(lane: Lane, at: number, id: number, events: Events): void {
  const startNs = events.startNs[id] ?? 0;
  const reachNs = at > 0 ? (lane.endNs[at - 1] ?? 0) : 0;
  if (reachNs > startNs) {
    lane.endNs[at - 1] = startNs;
    lane.busyNs[at] = (lane.busyNs[at] ?? 0) - (reachNs - startNs);
  }
  const endNs = Math.max(reachNs, events.endNs[id] ?? 0);
  lane.ids[at] = id;
  lane.startNs[at] = startNs;
  lane.endNs[at] = endNs;
  lane.busyNs[at + 1] = (lane.busyNs[at] ?? 0) + endNs - startNs;
  if (!hasFailed(events, id)) return;
  lane.failures.ids.push(id);
  lane.failures.startNs.push(startNs);
}

/** `cover` is 1 for a bar, and for a pixel that holds several events it is the share of it that they fill. */
export type MarkVisitor = (id: number, left: number, right: number, cover: number) => void;

/** Visits at most two marks for each pixel, however many events the lane has. */
export function visitMarks(lane: Lane, view: Range, width: number, visit: MarkVisitor): void {
  const { ids, startNs, endNs, busyNs } = lane;
  const pixelNs = lengthOf(view) / width;
  const xOf = (timeNs = 0) => (timeNs - view.fromNs) / pixelNs;
  const isBar = (at: number) => (endNs[at] ?? 0) - (startNs[at] ?? 0) >= BAR_PIXELS * pixelNs;
  const end = bisectRight(startNs, view.toNs);
  for (let at = bisectLeft(endNs, view.fromNs); at < end;) {
    if (isBar(at)) {
      visit(ids[at] ?? 0, Math.max(0, xOf(startNs[at])), Math.min(width, xOf(endNs[at])), 1);
      at++;
      continue;
    }
    const left = clamp(Math.floor(xOf(startNs[at])), 0, width - 1);
    let next = left >= width - 1 ? end : bisectLeft(startNs, view.fromNs + (left + 1) * pixelNs, at + 1, end);
    if (isBar(next - 1)) next--;
    const [before = 0, after = 0] = [busyNs[at], busyNs[next]];
    // The event that is running halfway through the pixel's busy time gives it its colour.
    const typical = bisectLeft(busyNs, (before + after) / 2, at + 1, next) - 1;
    const right = Math.min(width, Math.max(left + 1, Math.floor(xOf(endNs[next - 1]))));
    visit(ids[typical] ?? 0, left, right, next - at === 1 ? 1 : Math.min(1, (after - before) / pixelNs));
    at = next;
  }
}

/** The position of the event nearest to a time, and how far from it that is. */
export function nearestIn({ startNs, endNs }: Lane, timeNs: number): { at: number; gapNs: number } {
  const after = bisectRight(startNs, timeNs);
  const behindNs = Math.max(0, timeNs - (endNs[after - 1] ?? -Infinity));
  const aheadNs = (startNs[after] ?? Infinity) - timeNs;
  return behindNs <= aheadNs ? { at: after - 1, gapNs: behindNs } : { at: after, gapNs: aheadNs };
}

/** A failure within reach wins, since its mark is drawn over the rest. */
export function eventAt(lane: Lane, timeNs: number, reachNs: number): number | undefined {
  const failure = bisectLeft(lane.failures.startNs, timeNs - reachNs);
  if ((lane.failures.startNs[failure] ?? Infinity) <= timeNs + reachNs) return lane.failures.ids[failure];
  const { at, gapNs } = nearestIn(lane, timeNs);
  return gapNs <= reachNs ? lane.ids[at] : undefined;
}
