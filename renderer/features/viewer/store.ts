import { create } from 'zustand';
import { DEFAULT_DISPLAY, type Display } from '../../../protocol/frame-display';
import type { Tolerance } from '../../../protocol/frame-tolerance';
import { setDockVisible } from '../../shell/layout';
import { withinLimits, type Shot, type Stream } from './streams';
import type { Extent, Point } from './viewport';

export type CompareMode = 'current' | 'pinned' | 'wipe' | 'difference';

export interface ViewerState {
  /** Oldest name first. */
  streams: Stream[];
  shownKey?: string;
  /** The user picked it, so other names from its source do not take its place. */
  isChosen: boolean;
  /** While paused: the frame on show. Its source is kept waiting. */
  held?: Shot;
  pinned?: { shot: Shot; label: string };
  compareMode: CompareMode;
  /** Set when the pinned frame is a reference. Differences within it then count as none. */
  tolerance?: Tolerance;
  /** The share of the canvas, from the left, that shows the pinned frame. */
  wipe: number;
  differenceDisplay: Display;
  isInspecting: boolean;
  canvas: Extent;
}

export const DIFFERENCE_DISPLAY: Display = {
  ...DEFAULT_DISPLAY,
  channel: 'length',
  colorMap: 'Inferno',
  range: 'data',
};

export const useViewer = create<ViewerState>(() => ({
  streams: [],
  isChosen: false,
  compareMode: 'current',
  wipe: 0.5,
  differenceDisplay: DIFFERENCE_DISPLAY,
  isInspecting: false,
  canvas: { width: 1, height: 1 },
}));

/** On the canvas. It is apart from the rest so that moving the mouse repaints nothing. */
/** `point` is the mouse on the canvas. `probe` stands in for it from the keyboard, as a column and row of the picture. */
export const usePointer = create<{ point?: Point; probe?: Point }>(() => ({}));

export const findStream = (key?: string, { streams }: ViewerState = useViewer.getState()): Stream | undefined =>
  streams.find((stream) => stream.key === key);

export const shownStream = (state = useViewer.getState()): Stream | undefined =>
  findStream(state.shownKey, state) ?? state.streams.at(-1);

export const shownShot = (state = useViewer.getState()): Shot | undefined =>
  state.held ?? shownStream(state)?.shots.at(-1);

/** Adds the stream, or replaces the one with its key. */
export function putStream(stream: Stream): void {
  useViewer.setState((state) => {
    const position = state.streams.findIndex(({ key }) => key === stream.key);
    const streams = position < 0 ? [...state.streams, stream] : state.streams.with(position, stream);
    return { streams: withinLimits(streams, [stream.key, state.shownKey]) };
  });
}

export function changeStream(change: Partial<Stream>, stream = shownStream()): void {
  if (stream) putStream({ ...stream, ...change });
}

/** A pause lasts across the pictures of one source. */
export function showStream(key: string, { isChosen = true } = {}): void {
  const [stream, { held }] = [findStream(key), useViewer.getState()];
  const staysPaused = held && held.options.source === stream?.source;
  useViewer.setState({ shownKey: key, isChosen, held: staysPaused ? stream.shots.at(-1) : undefined });
  setDockVisible('sidePane', true);
}

export function closeStreams(isClosed: (stream: Stream) => boolean): void {
  useViewer.setState((state) => {
    const shown = shownStream(state);
    const streams = state.streams.filter((stream) => !isClosed(stream));
    return shown && isClosed(shown)
      ? { streams, shownKey: streams.at(-1)?.key, isChosen: false, held: undefined }
      : { streams };
  });
}
