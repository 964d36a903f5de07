/** Where a picture sits on a canvas. Canvas lengths are in device pixels. */
export interface Extent {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are where the picture's top left corner is on the canvas. */
export interface View extends Point {
  scale: number;
}

const MAX_SCALE = 256;

function fitScale(picture: Extent, canvas: Extent): number {
  const scale = Math.min(canvas.width / picture.width, canvas.height / picture.height, MAX_SCALE);
  // Whole multiples keep a small picture's pixels the same size.
  return scale > 1 ? Math.floor(scale) : scale;
}

/** Centres what fits, and leaves no gap beside what does not. Undefined means fit. */
export function settle(view: View | undefined, picture: Extent, canvas: Extent): View {
  const { x, y, scale } = view ?? { x: 0, y: 0, scale: fitScale(picture, canvas) };
  const place = (offset: number, spare: number) =>
    spare >= 0 ? Math.floor(spare / 2) : Math.max(spare, Math.min(0, offset));
  return {
    scale,
    x: place(x, canvas.width - picture.width * scale),
    y: place(y, canvas.height - picture.height * scale),
  };
}

/** The part of the picture under `anchor` stays there. */
export function zoomTo(view: View, wanted: number, anchor: Point, picture: Extent, canvas: Extent): View {
  const scale = Math.max(Math.min(1, fitScale(picture, canvas)) / 2, Math.min(MAX_SCALE, wanted));
  const shift = (axis: 'x' | 'y') => anchor[axis] - ((anchor[axis] - view[axis]) * scale) / view.scale;
  return settle({ scale, x: shift('x'), y: shift('y') }, picture, canvas);
}

/** May lie outside the picture. */
export function pixelAt(view: View, { x, y }: Point): Point {
  return { x: Math.floor((x - view.x) / view.scale), y: Math.floor((y - view.y) / view.scale) };
}
