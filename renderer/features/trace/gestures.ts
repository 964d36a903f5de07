/** The mouse and keys on the timeline. */
import { useRef, type HTMLAttributes, type KeyboardEvent, type MouseEvent, type RefObject } from 'react';
import { create } from 'zustand';
import { clamp } from '../../../protocol/clamp';
import { linksOf, rangeOf } from './events';
import { eventAt, nearestIn } from './lanes';
import { GUTTER_WIDTH, LANE_HEIGHT, RULER_HEIGHT } from './paint';
import { fit, pan, select, useTrace, zoom, zoomToEvent, zoomToSelection, type Shown } from './store';
import { between, lengthOf, timeAt } from './time-range';

const KEY_ZOOM = 1.6;
const KEY_PAN = 0.15;
/** A press that moves less than this is a click, and an event this near is under the pointer. */
const SLACK_PIXELS = 3;

/** In the window's coordinates. It is apart from the rest so that moving the mouse repaints nothing. */
export const useHover = create<{ hover?: { id: number; x: number; y: number } }>(() => ({}));

export const zoomIn = (): void => zoom(KEY_ZOOM);
export const zoomOut = (): void => zoom(1 / KEY_ZOOM);

/** The next event along the lane or in a neighbouring one. With no selection, the one nearest the view's middle. */
function neighbour({ events, lanes, laneOf }: Shown, along: number, across: number): number | undefined {
  const { selected, view } = useTrace.getState();
  const lane = lanes[selected === undefined ? 0 : clamp((laneOf[selected] ?? 0) + across, 0, lanes.length - 1)];
  if (!Number.isFinite(along)) return lane?.ids.at(along < 0 ? 0 : -1);
  if (!lane || selected === undefined) return lane?.ids[nearestIn(lane, timeAt(view, 0.5)).at];
  const at = lane.ids.indexOf(selected);
  if (at >= 0) return lane.ids[clamp(at + along, 0, lane.ids.length - 1)];
  const { fromNs, toNs } = rangeOf(events, selected);
  return lane.ids[nearestIn(lane, (Math.max(fromNs, view.fromNs) + Math.min(toNs, view.toNs)) / 2).at];
}

const STEPS: Record<string, [along: number, across: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

function step(shown: Shown, [along, across]: [number, number], measures: boolean): void {
  const { selected, range } = useTrace.getState();
  const id = neighbour(shown, along, across);
  if (id === undefined) return;
  select(id);
  if (!measures) return;
  const [from, to] = [range ?? rangeOf(shown.events, selected ?? id), rangeOf(shown.events, id)];
  useTrace.setState({ range: between(from.fromNs, from.toNs, to.fromNs, to.toNs) });
}

function followLink({ events }: Shown): void {
  const { selected } = useTrace.getState();
  if (selected !== undefined) select(linksOf(events, selected)[0] ?? selected);
}

const KEYS: Record<string, (shown: Shown) => void> = {
  '+': zoomIn,
  '=': zoomIn,
  w: zoomIn,
  '-': zoomOut,
  s: zoomOut,
  a: () => pan(-KEY_PAN),
  d: () => pan(KEY_PAN),
  '0': fit,
  enter: zoomToSelection,
  l: followLink,
  escape: () => useTrace.setState(({ range }) => (range ? { range: undefined } : { selected: undefined })),
};

function onKeyDown(event: KeyboardEvent, shown: Shown): void {
  const [move, act] = [STEPS[event.key], KEYS[event.key.toLowerCase()]];
  if (event.ctrlKey || event.metaKey || event.altKey || !(move ?? act)) return;
  event.preventDefault();
  useHover.setState({ hover: undefined });
  if (move) step(shown, move, event.shiftKey);
  else act?.(shown);
}

function pointOf(scroller: HTMLElement, { clientX, clientY }: { clientX: number; clientY: number }) {
  const { left, top } = scroller.getBoundingClientRect();
  const width = scroller.clientWidth - GUTTER_WIDTH;
  return { share: (clientX - left - GUTTER_WIDTH) / width, y: clientY - top, width };
}

/** Over the lanes' names the wheel is left to scroll. React's own listener is passive, so it could not choose. */
export function onWheel(this: HTMLElement, event: WheelEvent): void {
  const { share, width } = pointOf(this, event);
  if (share < 0) return;
  event.preventDefault();
  useHover.setState({ hover: undefined });
  const { deltaX, deltaY, shiftKey } = event;
  if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) pan((deltaX || deltaY) / width);
  else zoom(2 ** (-deltaY / 200), Math.min(1, share));
}

function eventUnder({ lanes }: Shown, event: MouseEvent<HTMLElement>): number | undefined {
  const { view } = useTrace.getState();
  const { share, y, width } = pointOf(event.currentTarget, event);
  const lane = lanes[Math.floor((y + event.currentTarget.scrollTop - RULER_HEIGHT) / LANE_HEIGHT)];
  if (!lane || share < 0 || share > 1 || y < RULER_HEIGHT) return undefined;
  return eventAt(lane, timeAt(view, share), (SLACK_PIXELS * lengthOf(view)) / width);
}

interface Drag {
  clientX: number;
  clientY: number;
  hasMoved: boolean;
  /** Where a measurement began. Without it the drag pans. */
  anchorNs?: number;
}

function continueDrag(drag: RefObject<Drag | undefined>, event: MouseEvent<HTMLElement>): void {
  const { clientX, clientY, currentTarget: scroller } = event;
  if (!drag.current) return;
  const [across, down] = [drag.current.clientX - clientX, drag.current.clientY - clientY];
  if (!drag.current.hasMoved && Math.hypot(across, down) < SLACK_PIXELS) return;
  const { anchorNs } = drag.current;
  drag.current = { clientX, clientY, hasMoved: true, anchorNs };
  const { share, width } = pointOf(scroller, event);
  if (anchorNs !== undefined)
    return useTrace.setState(({ view }) => ({ range: between(anchorNs, timeAt(view, clamp(share, 0, 1))) }));
  pan(across / width);
  scroller.scrollBy(0, down);
}

export function useGestures(shown: Shown): HTMLAttributes<HTMLDivElement> {
  const drag = useRef<Drag>(undefined);
  return {
    onKeyDown: (event) => onKeyDown(event, shown),
    onPointerDown(event) {
      const { share, y } = pointOf(event.currentTarget, event);
      if (event.button !== 0 || share < 0 || share > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const anchorNs = event.shiftKey || y < RULER_HEIGHT ? timeAt(useTrace.getState().view, share) : undefined;
      drag.current = { clientX: event.clientX, clientY: event.clientY, hasMoved: false, anchorNs };
    },
    onPointerMove(event) {
      continueDrag(drag, event);
      const id = drag.current ? undefined : eventUnder(shown, event);
      useHover.setState({ hover: id === undefined ? undefined : { id, x: event.clientX, y: event.clientY } });
    },
    onPointerUp(event) {
      if (!drag.current || drag.current.hasMoved) return;
      const id = eventUnder(shown, event);
      select(id);
      if (id === undefined) useTrace.setState({ range: undefined });
    },
    onLostPointerCapture: () => (drag.current = undefined),
    onPointerLeave: () => useHover.setState({ hover: undefined }),
    onDoubleClick: (event) => (eventUnder(shown, event) === undefined ? fit() : zoomToEvent()),
  };
}
