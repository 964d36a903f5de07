import { create } from 'zustand';
import { tAs } from '../../../protocol/i18n';
import { openFile } from '../../editor/editors';
import { placeOf, rangeOf, type Events } from './events';
import type { Lanes } from './lanes';
import type { Column, Filter, Sorting } from './rows';
import type { Total } from './summary';
import { lengthOf, overlaps, placeView, timeAt, type Range } from './time-range';

/** A trace, ready to be drawn and listed. */
export interface Shown extends Lanes {
  id: number;
  events: Events;
  columns: Column[];
  totals: Total[];
}

export interface TraceState extends Filter {
  /** What the build or program under way is for. */
  activity?: 'trace' | 'capture';
  isLoading: boolean;
  shown?: Shown;
  view: Range;
  /** An event's id. */
  selected?: number;
  page: 'events' | 'summary';
  sorting: Sorting;
  /** The table's. They follow the filter and the sorting, and until then `isArranging` is set. */
  rows: Uint32Array;
  isArranging: boolean;
}

export const useTrace = create<TraceState>(() => ({
  isLoading: false,
  view: { fromNs: 0, toNs: 1 },
  page: 'events',
  kind: 'all',
  text: '',
  sorting: { column: tAs('time')`Start`, isDescending: false },
  rows: new Uint32Array(),
  isArranging: false,
}));

/** How much longer than a selection the view of it is. */
const SELECTION_MARGIN = 1.5;

export function moveView(lengthNs: number, timeNs: number, share: number): void {
  const durationNs = useTrace.getState().shown?.events.trace.durationNs ?? 0;
  useTrace.setState({ view: placeView(Math.max(1, durationNs), lengthNs, timeNs, share) });
}

export const fit = (): void => moveView(Infinity, 0, 0);

/** By a share of the view. */
export function pan(by: number): void {
  const { view } = useTrace.getState();
  moveView(lengthOf(view), timeAt(view, by), 0);
}

/** Keeps the time at `share` in place: by default the selection if it is in view, or else the middle. */
export function zoom(factor: number, share?: number): void {
  const { view, shown, selected } = useTrace.getState();
  const ofSelected = shown && selected !== undefined ? timeAt(rangeOf(shown.events, selected), 0.5) : NaN;
  const selectedShare = (ofSelected - view.fromNs) / lengthOf(view);
  const pivot = share ?? (selectedShare >= 0 && selectedShare <= 1 ? selectedShare : 0.5);
  moveView(lengthOf(view) / factor, timeAt(view, pivot), pivot);
}

const zoomTo = (range: Range): void => moveView(lengthOf(range) * SELECTION_MARGIN, timeAt(range, 0.5), 0.5);

export function zoomToEvent(id = useTrace.getState().selected): void {
  const { shown } = useTrace.getState();
  if (shown && id !== undefined) zoomTo(rangeOf(shown.events, id));
}

/** The measured range, or else the selected event. */
export function zoomToSelection(): void {
  const { range } = useTrace.getState();
  if (range) zoomTo(range);
  else zoomToEvent();
}

export function showSource(id: number, { focus = true } = {}): void {
  const { shown } = useTrace.getState();
  const place = shown && placeOf(shown.events, id);
  if (place) openFile(place.file, { line: place.line }, { focus });
}

/** Brings the event into view in the timeline, the table and the editor. The keyboard stays where it is. */
export function select(id: number | undefined): void {
  const { shown, view } = useTrace.getState();
  useTrace.setState({ selected: id });
  if (!shown || id === undefined) return;
  const range = rangeOf(shown.events, id);
  if (!overlaps(range, view)) moveView(lengthOf(view), range.fromNs, 0.4);
  showSource(id, { focus: false });
}
