/** How other features use the viewer. */
import type { Frame } from '../../../protocol/frame';
import { takeTurn } from './playback';
import type { ShowOptions } from './show-options';
import { findStream, putStream, shownStream, showStream, useViewer } from './store';
import { newStream, streamKey, withFrame, type Stream } from './streams';

export type { ShowOptions } from './show-options';

/** Two sources that play at once must not take the viewer from each other at every frame. */
const QUIET_MS = 1000;
const lastHeardMs = new Map<string, number>();
let lastSource: string | undefined;

/** Something new comes to the front, unless the user has picked another picture of the same source. */
function comesToFront(source: string, earlier?: Stream): boolean {
  const shown = shownStream();
  const isFresh = !earlier || earlier.stale !== undefined;
  if (shown?.source === source) return isFresh && (!useViewer.getState().isChosen || (!earlier && !!shown.stale));
  return isFresh || (source !== lastSource && performance.now() - (lastHeardMs.get(source) ?? 0) > QUIET_MS);
}

/** Resolves when the viewer wants another frame: after this one is on screen, and not while the user has paused. */
export function showFrame(frame: Frame, options: ShowOptions): Promise<void> {
  const { source } = options;
  const earlier = findStream(streamKey(source, frame.name));
  const isInFront = comesToFront(source, earlier);
  const stream = withFrame(earlier ?? newStream(source, frame.name), frame, options);
  lastHeardMs.set((lastSource = source), performance.now());
  putStream(stream);
  if (isInFront) showStream(stream.key, { isChosen: false });
  return takeTurn(stream.key, source);
}

/** Marks the source's pictures, but for the `spared` names, as out of date, each until its next frame. */
export function markStale(source: string, stale: string | undefined, spared: string[] = []): void {
  useViewer.setState(({ streams }) => ({
    streams: streams.map((stream) =>
      stream.source === source && !spared.includes(stream.name) ? { ...stream, stale } : stream,
    ),
  }));
}
