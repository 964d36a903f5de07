/** Draws the timeline and its overview. Lengths are in CSS pixels, and the cost follows the canvas's size. */
import { bisectLeft, ticks, tickStep } from 'd3-array';
import { clamp } from '../../../protocol/clamp';
import { formatDuration, formatTime } from '../../../protocol/measures';
import { themeToken } from '../../shell/theme';
import { hasFailed, labelOf, linksOf, nameOf, rangeOf } from './events';
import { visitMarks, type Lane } from './lanes';
import type { Shown, TraceState } from './store';
import { lengthOf, shareAt, timeAt, type Range } from './time-range';

export const GUTTER_WIDTH = 132;
export const RULER_HEIGHT = 20;
export const LANE_HEIGHT = 20;
const BAR_INSET = 2;
const TICK_WIDTH = 120;
const MIN_LABEL_WIDTH = 28;
/** Pixels of much the same cover are filled as one. */
const SHADES = 4;

export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  token: (name: string) => string;
}

/** Clears the canvas, and gives it a pixel for each of the screen's. */
export function openSurface(canvas: HTMLCanvasElement, width: number, height: number): Surface | undefined {
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = canvas.getContext('2d');
  if (!context || width <= 0) return undefined;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.textBaseline = 'middle';
  const tokens: Record<string, string> = {};
  const token = (name: string) => (tokens[name] ??= themeToken(name));
  context.font = `11px ${token('--font-ui')}`;
  return { context, width, height, token };
}

function fill({ context, token }: Surface, color: string, x: number, y: number, width: number, height: number): void {
  context.fillStyle = token(color);
  context.fillRect(x, y, width, height);
}

function write({ context, token }: Surface, color: string, text: string, x: number, y: number, room: number): void {
  const fitting = Math.floor((text.length * room) / context.measureText(text).width);
  if (fitting < Math.min(4, text.length)) return;
  context.fillStyle = token(color);
  context.fillText(fitting >= text.length ? text : `${text.slice(0, fitting - 2)}…`, x, y, room);
}

/** Far enough outside the canvas that nothing shows there, and near enough for the canvas's single precision. */
const xOf = ({ width }: Surface, view: Range, timeNs: number) => clamp(shareAt(view, timeNs), -2, 3) * width;

function paintLane(surface: Surface, { events }: Shown, lane: Lane, view: Range, y: number, height: number): void {
  const { context, width } = surface;
  const run = { color: '', shade: 0, left: 0, right: 0 };
  const flush = () => {
    context.globalAlpha = 0.4 + (0.6 * run.shade) / SHADES;
    if (run.color) fill(surface, run.color, run.left, y, run.right - run.left, height);
    context.globalAlpha = 1;
  };
  visitMarks(lane, view, width, (id, left, right, cover) => {
    const { color, isPale } = hasFailed(events, id) ? { color: '--error', isPale: false } : labelOf(events, id);
    const shade = Math.round(cover * SHADES);
    if (color === run.color && shade === run.shade && left === run.right) return void (run.right = right);
    flush();
    // A hair between bars tells one from the next.
    Object.assign(run, { color, shade, left, right: right - left > 3 ? right - 1 : right });
    if (right - left < MIN_LABEL_WIDTH || height < LANE_HEIGHT / 2) return;
    flush();
    run.color = '';
    write(
      surface,
      isPale ? '--text' : '--surface',
      nameOf(events, id),
      left + 4,
      y + height / 2 + 0.5,
      right - left - 8,
    );
  });
  flush();
}

/** A failure is marked however short it is, and whatever shares its pixel. */
function paintFailures(
  surface: Surface,
  { failures: { startNs } }: Lane,
  view: Range,
  y: number,
  height: number,
): void {
  const { context, token, width } = surface;
  context.fillStyle = token('--error');
  for (let at = bisectLeft(startNs, view.fromNs); (startNs[at] ?? Infinity) <= view.toNs;) {
    const x = Math.floor(xOf(surface, view, startNs[at] ?? 0));
    context.fillRect(x, y, 2, height);
    context.fill(new Path2D(`M${x - 4} ${y}h10l-5 6z`));
    at = bisectLeft(startNs, timeAt(view, (x + 6) / width), at + 1);
  }
}

function paintSelection(surface: Surface, shown: Shown, view: Range, selected: number, scrollTop: number): void {
  const { context, token } = surface;
  const { events, laneOf } = shown;
  const topOf = (id: number) => RULER_HEIGHT + (laneOf[id] ?? 0) * LANE_HEIGHT - scrollTop;
  const outline = (id: number) => {
    const { fromNs, toNs } = rangeOf(events, id);
    const x = xOf(surface, view, fromNs);
    context.strokeRect(x - 1, topOf(id) + 1, Math.max(1, xOf(surface, view, toNs) - x) + 1, LANE_HEIGHT - 2);
  };
  const nearest = (id: number, other: number) => {
    const { fromNs, toNs } = rangeOf(events, id);
    return [xOf(surface, view, clamp(rangeOf(events, other).fromNs, fromNs, toNs)), topOf(id) + LANE_HEIGHT / 2].join();
  };
  context.strokeStyle = token('--text');
  context.lineWidth = 2;
  outline(selected);
  context.lineWidth = 1;
  context.setLineDash([3, 2]);
  for (const id of linksOf(events, selected)) {
    outline(id);
    context.stroke(new Path2D(`M${nearest(selected, id)}L${nearest(id, selected)}`));
  }
  context.setLineDash([]);
}

function paintRange(surface: Surface, view: Range, range: Range): void {
  const { context, width, height } = surface;
  const [left, right] = [xOf(surface, view, range.fromNs), xOf(surface, view, range.toNs)];
  if (right < 0 || left > width) return;
  fill(surface, '--selected-focus', left, 0, right - left, height);
  for (const x of [left, right]) fill(surface, '--accent', Math.round(x) - 0.5, 0, 1, height);
  const text = formatDuration(lengthOf(range));
  const room = context.measureText(text).width + 12;
  const x = clamp((Math.max(0, left) + Math.min(width, right) - room) / 2, 0, width - room);
  fill(surface, '--accent', x, 2, room, RULER_HEIGHT - 4);
  write(surface, '--on-accent', text, x + 6, RULER_HEIGHT / 2 + 0.5, room);
}

export function paintTimeline(whole: Surface, shown: Shown, state: TraceState, scrollTop: number): void {
  const { view, selected, range } = state;
  const { context, height } = whole;
  const surface = { ...whole, width: Math.max(1, whole.width - GUTTER_WIDTH) };
  const firstLane = Math.floor(scrollTop / LANE_HEIGHT);
  const visible = shown.lanes.slice(firstLane, firstLane + Math.ceil(height / LANE_HEIGHT)).map((lane, at) => ({
    lane,
    y: RULER_HEIGHT + (firstLane + at) * LANE_HEIGHT - scrollTop,
    isFirst: at === 0 || shown.lanes[firstLane + at - 1]?.track !== lane.track,
  }));
  for (const { lane, y } of visible.filter(({ isFirst }) => isFirst)) {
    fill(whole, '--border', 0, y, whole.width, 1);
    write(whole, '--text-muted', shown.events.tracks[lane.track] ?? '', 12, y + LANE_HEIGHT / 2 + 1, GUTTER_WIDTH - 16);
  }
  fill(whole, '--surface', 0, 0, GUTTER_WIDTH, RULER_HEIGHT);
  fill(whole, '--border', GUTTER_WIDTH - 1, 0, 1, height);

  context.translate(GUTTER_WIDTH, 0);
  context.clip(new Path2D(`M0 0h${surface.width}v${height}H0z`));
  const spacing = [view.fromNs, view.toNs, Math.min(lengthOf(view), surface.width / TICK_WIDTH)] as const;
  const marks = ticks(...spacing).map((timeNs) => ({ timeNs, x: Math.round(xOf(surface, view, timeNs)) }));
  for (const { x } of marks) fill(surface, '--hover', x, 0, 1, height);
  for (const { lane, y } of visible) {
    paintLane(surface, shown, lane, view, y + BAR_INSET, LANE_HEIGHT - 2 * BAR_INSET);
    paintFailures(surface, lane, view, y, LANE_HEIGHT - BAR_INSET);
  }
  if (selected !== undefined) paintSelection(surface, shown, view, selected, scrollTop);
  fill(surface, '--surface', 0, 0, surface.width, RULER_HEIGHT);
  for (const { timeNs, x } of marks) {
    fill(surface, '--border-strong', x, 6, 1, RULER_HEIGHT - 6);
    write(surface, '--text-muted', formatTime(timeNs, view.toNs, tickStep(...spacing)), x + 4, 11, TICK_WIDTH);
  }
  if (range) paintRange(surface, view, range);
}

/** The whole trace, with a strip for each thread and stream, or for as many as there is room for. */
export function paintOverview(surface: Surface, shown: Shown): void {
  const { threads, streams, durationNs } = shown.events.trace;
  const view = { fromNs: 0, toNs: Math.max(1, durationNs) };
  const all = shown.lanes.filter(
    ({ track }, at) => track < threads.length + streams.length && shown.lanes[at - 1]?.track !== track,
  );
  const lanes = all.filter((_, at) => at % Math.ceil(all.length / surface.height) === 0);
  const height = surface.height / lanes.length;
  for (const [at, lane] of lanes.entries()) paintLane(surface, shown, lane, view, at * height, Math.min(height, 8));
  for (const lane of all) paintFailures(surface, lane, view, 0, surface.height);
}
