import { frameToArray, type DataArray } from '../../../protocol/frame-array';
import { renderRgba } from '../../../protocol/frame-display';
import { scan, type Job } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { joinPath } from '../../paths';
import { workspaceFolder } from '../../shell/workspace';
import { notify } from '../../ui/notifications';
import { FILE, titleOf } from './files';
import { runInSlices } from './jobs';
import { colorsOf, sceneOf, type Scene } from './scene';
import { exactSurvey } from './surveys';

function* asDisplayed(scene: Scene): Job<DataArray> {
  const { plane, samples } = scene;
  const data = yield* renderRgba(plane, colorsOf(scene, samples, yield* exactSurvey(samples)));
  return { type: 'u8', shape: [plane.height, plane.width, 4], data };
}

function* exactValues({ shot, reference, mode, samples }: Scene): Job<DataArray> {
  if (mode !== 'difference') return frameToArray(((mode === 'pinned' && reference) || shot).frame);
  const values = new Float64Array(samples.pixelCount * samples.channels);
  yield* scan(samples, (block, pixel) => values.set(block, pixel * samples.channels));
  return frameToArray({ ...shot.frame, type: 'f64', data: new Uint8Array(values.buffer) });
}

/** Saves what was on show when it was asked for, even if an animation has moved on. */
export async function exportFrame(format: 'png' | 'npy'): Promise<void> {
  const scene = sceneOf();
  if (!scene) return;
  // A file's own name would offer to replace it.
  const title =
    scene.stream.source === FILE ? titleOf(scene.stream).replace(/\.[^.]*$/, '-view') : scene.stream.name || 'frame';
  const name = `${title.replace(/[^\p{L}\p{N} _-]/gu, '_')}${scene.mode === 'difference' ? '-difference' : ''}.${format}`;
  const path = await request('files.chooseToSave', { path: joinPath(workspaceFolder(), name) });
  const array = path && (await runInSlices(format === 'png' ? asDisplayed(scene) : exactValues(scene)));
  if (!path || !array) return;
  await request('viewer.writeFile', { path, format, array });
  notify('info', t`Saved ${path}`);
}
