/** Moving about in a picture or a plot. */
import { clamp } from '../../../protocol/clamp';
import { pixelOf, planeOf } from '../../../protocol/frame-display';
import { positionOf } from '../../../protocol/frame-samples';
import { sceneOf, type Scene } from './scene';
import { changeStream, usePointer, useViewer } from './store';
import type { Span } from './streams';
import { pixelAt, settle, zoomTo, type Extent, type Point, type View } from './viewport';

/** In CSS pixels, wide enough for a value to be printed in. */
const CLOSE_SCALE = 64;
const MIN_SPAN = 4;

export const viewOf = ({ stream, plane }: Scene, canvas: Extent): View => settle(stream.view, plane, canvas);

export function spanOf({ stream, samples: { pixelCount } }: Scene, wanted = stream.span): Span {
  const count = Math.min(pixelCount, Math.max(MIN_SPAN, wanted?.count ?? pixelCount));
  return { count, first: clamp(wanted?.first ?? 0, 0, pixelCount - count) };
}

function move(
  inPicture: (view: View, scene: Scene, canvas: Extent) => View,
  inPlot: (span: Span, canvas: Extent) => Span,
) {
  const [scene, { canvas }] = [sceneOf(), useViewer.getState()];
  if (scene?.isPlot) changeStream({ span: spanOf(scene, inPlot(spanOf(scene), canvas)) });
  else if (scene) changeStream({ view: settle(inPicture(viewOf(scene, canvas), scene, canvas), scene.plane, canvas) });
}

/** By so many pixels of the canvas. */
export const pan = (x: number, y: number): void =>
  move(
    (view) => ({ ...view, x: view.x + x, y: view.y + y }),
    ({ first, count }, canvas) => ({ count, first: first - (x / canvas.width) * count }),
  );

/** A scale is the canvas's pixels for each of the picture's, or for each item of a list. */
export const zoom = (scaleFor: (current: number) => number, anchor?: Point): void =>
  move(
    (view, { plane }, canvas) =>
      zoomTo(view, scaleFor(view.scale), anchor ?? { x: canvas.width / 2, y: canvas.height / 2 }, plane, canvas),
    (span, canvas) => {
      const count = Math.max(MIN_SPAN, canvas.width / scaleFor(canvas.width / span.count));
      return { count, first: span.first + (span.count - count) * (anchor ? anchor.x / canvas.width : 0.5) };
    },
  );

export const zoomIn = (): void => zoom((scale) => scale * 2);
export const zoomOut = (): void => zoom((scale) => scale / 2);
export const actualSize = (): void => zoom(() => 1);
export const fit = (): void => changeStream({ view: undefined, span: undefined });

/** Marks a pixel of the buffer and brings it to the middle, close enough to read. */
export function goTo(pixel: number): void {
  const scene = sceneOf();
  if (!scene || pixel < 0 || pixel >= scene.samples.pixelCount) return;
  if (scene.isPlot) {
    const { first, count } = spanOf(scene);
    const isInView = pixel >= first && pixel < first + count;
    return changeStream({ marked: pixel, span: isInView ? scene.stream.span : { count, first: pixel - count / 2 } });
  }
  const [x, y, z] = positionOf(scene.samples, pixel);
  const axis = scene.samples.depth > 1 ? scene.display.sliceAxis : 'z';
  const display = { ...scene.stream.display, slice: { x, y, z }[axis] };
  const plane = planeOf(scene.shot.samples, display);
  const [column = 0, row = 0] = { x: [y, z], y: [x, z], z: [x, y] }[axis];
  const { canvas } = useViewer.getState();
  const scale = Math.max(viewOf(scene, canvas).scale, CLOSE_SCALE * devicePixelRatio);
  const middle = (at: number, length: number, step: number) => ((step < 0 ? length - 1 - at : at) + 0.5) * scale;
  const view = {
    scale,
    x: canvas.width / 2 - middle(column, plane.width, plane.columnStep),
    y: canvas.height / 2 - middle(row, plane.height, plane.rowStep),
  };
  changeStream({ marked: pixel, display, view });
}

/** Moves the keyboard's pointer by columns and rows, starting from the middle of the view. */
export function moveProbe(across: number, down: number): void {
  const scene = sceneOf();
  if (!scene) return;
  const { canvas } = useViewer.getState();
  const { first, count } = spanOf(scene);
  const middle = scene.isPlot
    ? { x: Math.floor(first + count / 2), y: 0 }
    : pixelAt(viewOf(scene, canvas), { x: canvas.width / 2, y: canvas.height / 2 });
  const from = usePointer.getState().probe ?? { x: middle.x - across, y: middle.y - down };
  const probe = { x: from.x + across, y: from.y + down };
  const pixel = pixelOfPlace(scene, probe);
  if (pixel === undefined) return;
  usePointer.setState({ probe, point: undefined });
  goTo(pixel);
}

/** The buffer's pixel in a column and row of the picture, or the item of a plot. */
export function pixelOfPlace({ isPlot, plane, samples }: Scene, { x, y }: Point): number | undefined {
  const { width, height } = isPlot ? { width: samples.pixelCount, height: 1 } : plane;
  if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
  return isPlot ? x : pixelOf(plane, x, y);
}
