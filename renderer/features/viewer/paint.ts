import { clamp } from '../../../protocol/clamp';
import type { Colorizer, Plane } from '../../../protocol/frame-display';
import type { Extent, View } from './viewport';

/** For each canvas pixel along one axis, the picture's pixel under a point of it, or -1. */
function axisSamples(
  canvasLength: number,
  pictureLength: number,
  offset: number,
  scale: number,
  within: number,
): Int32Array {
  return Int32Array.from({ length: canvasLength }, (_, at) => {
    const middle = (at + 0.5 - offset) / scale;
    if (middle < 0 || middle >= pictureLength) return -1;
    return clamp(Math.floor((at + within - offset) / scale), 0, pictureLength - 1);
  });
}

/** The mean of two packed colours, byte by byte. */
const mix = (a: number, b: number) => ((a & b) + (((a ^ b) >>> 1) & 0x7f7f_7f7f)) | 0;

export interface Layer {
  colorAt: Colorizer;
  /** The columns of the canvas that it fills, up to before `end`. */
  start: number;
  end: number;
}

/**
 * Samples only what is on screen, so the cost depends on the canvas and not on the picture. `blends` takes four samples
 * for each pixel of the canvas, without which a shrunken picture's fine detail turns into noise.
 */
export function paint(
  layers: Layer[],
  plane: Plane,
  view: View,
  canvas: Extent,
  colors: Int32Array,
  blends: boolean,
): void {
  const { origin, columnStep, rowStep } = plane;
  const columnsAt = (within: number) => axisSamples(canvas.width, plane.width, view.x, view.scale, within);
  const rowsAt = (within: number) => axisSamples(canvas.height, plane.height, view.y, view.scale, within);
  const [left, right] = [columnsAt(blends ? 0.25 : 0.5), columnsAt(0.75)];
  const [upper, lower] = [rowsAt(blends ? 0.25 : 0.5), rowsAt(0.75)];
  const paintRow = ({ colorAt, start, end }: Layer, at: number, top: number, bottom: number) => {
    for (let x = start, previous = -1, color = 0; x < end; x++) {
      const column = left[x] ?? -1;
      if (column < 0) continue;
      const first = column * columnStep;
      if (blends) {
        const second = (right[x] ?? column) * columnStep;
        color = mix(
          mix(colorAt(top + first), colorAt(top + second)),
          mix(colorAt(bottom + first), colorAt(bottom + second)),
        );
      } else if (column !== previous) color = colorAt(top + first);
      previous = column;
      colors[at + x] = color;
    }
  };
  colors.fill(0);
  for (let y = 0, at = 0; y < canvas.height; y++, at += canvas.width) {
    const row = upper[y] ?? -1;
    if (row < 0) continue;
    if (!blends && row === upper[y - 1]) colors.copyWithin(at, at - canvas.width, at);
    else for (const layer of layers) paintRow(layer, at, origin + row * rowStep, origin + (lower[y] ?? row) * rowStep);
  }
}
