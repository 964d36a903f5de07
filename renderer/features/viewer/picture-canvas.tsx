import { useLayoutEffect, useMemo, useRef } from 'react';
import { t } from '../../../protocol/i18n';
import { titleOf } from './files';
import { useGestures } from './gestures';
import { viewOf } from './navigation';
import { paint } from './paint';
import { drawLabels, hasRoomForLabels } from './pixel-labels';
import { colorsOf, type Scene } from './scene';
import { useViewer } from './store';
import { pixelAt } from './viewport';

/** A blended picture that takes longer than this is drawn plain while it moves, and blended once it rests. */
const BLEND_BUDGET_MS = 2;
const REST_MS = 150;

function Wipe({ share }: { share: number }) {
  return (
    <>
      <span className="wipe-label">{t`Pinned`}</span>
      <span className="wipe-label right">{t`Current`}</span>
      <input
        className="wipe"
        type="range"
        aria-label={t`Wipe position`}
        min={0}
        max={100}
        step={0.25}
        value={share * 100}
        onChange={({ target }) => useViewer.setState({ wipe: target.valueAsNumber / 100 })}
      />
    </>
  );
}

export function PictureCanvas({ scene }: { scene: Scene }) {
  const { stream, shot, reference, mode, samples, plane, display } = scene;
  const [picture, labels] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const cost = useRef({ blendMs: 0, paintedAtMs: 0 });
  const canvas = useViewer((state) => state.canvas);
  const wipe = useViewer((state) => state.wipe);
  const image = useMemo(() => new ImageData(canvas.width, canvas.height), [canvas]);
  const view = viewOf(scene, canvas);
  const isClose = hasRoomForLabels(samples, view);

  useLayoutEffect(() => {
    const split = mode === 'wipe' ? Math.round(wipe * image.width) : 0;
    const layers = [{ samples, colorAt: colorsOf(scene), start: split, end: image.width }];
    if (reference && split > 0)
      layers.push({ samples: reference.samples, colorAt: colorsOf(scene, reference.samples), start: 0, end: split });
    const draw = (blends: boolean) => {
      const startMs = performance.now();
      paint(layers, plane, view, image, new Int32Array(image.data.buffer), blends);
      picture.current?.getContext('2d')?.putImageData(image, 0, 0);
      if (blends) cost.current.blendMs = performance.now() - startMs;
    };
    const isMoving = performance.now() - cost.current.paintedAtMs < REST_MS;
    const waits = view.scale < 1 && isMoving && cost.current.blendMs > BLEND_BUDGET_MS;
    draw(view.scale < 1 && !waits);
    cost.current.paintedAtMs = performance.now();
    const context = labels.current?.getContext('2d');
    context?.reset();
    if (context) drawLabels(context, layers, plane, view, image, stream.marked);
    const timer = waits ? setTimeout(() => draw(true), REST_MS) : undefined;
    return () => clearTimeout(timer);
  });

  // A drag pans a picture that is larger than the canvas, and otherwise belongs to its source.
  const [width, height] = [plane.width * view.scale, plane.height * view.scale];
  const pans = width > canvas.width + 1 || height > canvas.height + 1;
  const gestures = useGestures(pans, (pointer) => {
    if (pans && (pointer.isPressed || pointer.type === 'release')) return;
    const { x, y } = pixelAt(view, pointer);
    shot.options.onPointer?.({
      ...pointer,
      x: display.flipAcross ? plane.width - 1 - x : x,
      y: display.flipDown ? plane.height - 1 - y : y,
    });
  });
  const margins = [view.y, canvas.width - view.x - width, canvas.height - view.y - height, view.x];
  const inset = margins.map((margin) => `${Math.max(0, Math.ceil(margin)) / devicePixelRatio}px`).join(' ');
  return (
    <div className="viewer-stage">
      {samples.channels === 4 && <div className="picture-backdrop" style={{ inset }} />}
      <canvas ref={picture} className="picture-canvas" {...canvas} />
      {isClose && <canvas ref={labels} className="picture-labels" {...canvas} />}
      <div {...gestures} aria-label={titleOf(stream)} />
      {mode === 'wipe' && <Wipe share={wipe} />}
    </div>
  );
}
