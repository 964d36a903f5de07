/** The mouse and keys on a picture or a plot. */
import {
  useLayoutEffect,
  useRef,
  type HTMLAttributes,
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
} from 'react';
import { ESCAPE_KEY } from '../../../protocol/frame';
import { actualSize, fit, moveProbe, pan, zoom, zoomIn, zoomOut } from './navigation';
import { step } from './playback';
import { changeDisplay, sceneOf } from './scene';
import type { PicturePointer } from './show-options';
import { usePointer, useViewer } from './store';
import type { Point } from './viewport';

const KEY_PAN_PIXELS = 60;
const CONTROL_KEYS: Record<string, number> = { Escape: ESCAPE_KEY, Enter: 13, Backspace: 8, Delete: 127 };

const stepSlice = (by: number) => changeDisplay({ slice: (sceneOf()?.plane.slice ?? 0) + by });

/** No letters, which are left to programs. */
const VIEW_KEYS: Record<string, () => void> = {
  '+': zoomIn,
  '=': zoomIn,
  '-': zoomOut,
  '0': fit,
  '1': actualSize,
  ',': () => step(-1),
  '.': () => step(1),
  PageUp: () => stepSlice(-1),
  PageDown: () => stepSlice(1),
};

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function onKeyDown({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  if (ctrlKey || metaKey || altKey) return;
  const arrow = ARROWS[key];
  if (arrow && shiftKey) return moveProbe(arrow.x, arrow.y);
  if (key !== 'Shift') usePointer.setState({ probe: undefined });
  if (arrow) pan(-arrow.x * KEY_PAN_PIXELS, -arrow.y * KEY_PAN_PIXELS);
  VIEW_KEYS[key]?.();
  const code = CONTROL_KEYS[key] ?? (key.length === 1 ? key.charCodeAt(0) : Infinity);
  if (code < 256) sceneOf()?.shot.options.onKey?.(code);
}

const pointOf = ({ nativeEvent }: MouseEvent): Point => ({
  x: nativeEvent.offsetX * devicePixelRatio,
  y: nativeEvent.offsetY * devicePixelRatio,
});

/** Props for the canvas, whose size in device pixels they keep in the store. `onPointer` takes points on the canvas. */
export function useGestures(pans: boolean, onPointer: (pointer: PicturePointer) => void) {
  const ref = useRef<HTMLDivElement>(null);
  const dragFrom = useRef<Point>(undefined);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const [size] = entry?.devicePixelContentBoxSize ?? [];
      if (size?.inlineSize && size.blockSize)
        useViewer.setState({ canvas: { width: size.inlineSize, height: size.blockSize } });
    });
    if (ref.current) observer.observe(ref.current, { box: 'device-pixel-content-box' });
    return () => {
      observer.disconnect();
      usePointer.setState({ point: undefined, probe: undefined });
    };
  }, []);

  const report = (type: PicturePointer['type'], event: PointerEvent) =>
    onPointer({ type, button: event.button, isPressed: event.buttons !== 0, ...pointOf(event) });
  const handlers: HTMLAttributes<HTMLDivElement> = {
    onKeyDown,
    onBlur: () => usePointer.setState({ probe: undefined }),
    onWheel: (event) => zoom((scale) => scale * 2 ** (-event.deltaY / 240), pointOf(event)),
    onDoubleClick(event) {
      const { view, span } = sceneOf()?.stream ?? {};
      if (view ?? span) fit();
      else zoom((scale) => (scale < 1 ? 1 : scale * 2), pointOf(event));
    },
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      dragFrom.current = pointOf(event);
      report('press', event);
    },
    onPointerMove(event) {
      const point = pointOf(event);
      usePointer.setState({ point });
      if (dragFrom.current && pans) pan(point.x - dragFrom.current.x, point.y - dragFrom.current.y);
      dragFrom.current &&= point;
      report('move', event);
    },
    onPointerUp: (event) => report('release', event),
    onLostPointerCapture: () => (dragFrom.current = undefined),
    onPointerLeave: () => usePointer.setState({ point: undefined }),
  };
  return { ...handlers, ref, className: 'viewer-surface', role: 'img', tabIndex: 0 };
}
