/** Files in the viewer, kept up with the disk. A file's stream is named by its path. */
import { elementBytes } from '../../../protocol/frame';
import { arrayToFrame, elementCount } from '../../../protocol/frame-array';
import type { OpenedArray, RawLayout } from '../../../protocol/frame-files';
import { t } from '../../../protocol/i18n';
import { divertFiles } from '../../editor/editors';
import { errorCode, errorMessage, onEvent, request } from '../../ipc';
import { baseName, isWithin } from '../../paths';
import { attempt } from '../../ui/notifications';
import { guessLayout } from './raw-layout';
import { changeStream, findStream, putStream, showStream } from './store';
import { newStream, streamKey, withFrame, type Stream } from './streams';

export const FILE = t`File`;
const KNOWN_FORMAT = /\.(png|jpe?g|bmp|p[pgfn]m|npy)$/i;
const RAW = /\.(raw|bin)$/i;

interface Watch {
  layout?: RawLayout;
  version?: string;
  isReading?: boolean;
  hasChanged?: boolean;
}

const watches = new Map<string, Watch>();
const streamOf = (path: string) => findStream(streamKey(FILE, path));

export const titleOf = ({ source, name }: Stream): string => (source === FILE ? baseName(name) : name || t`Picture`);

async function fetchValues({ id, type, shape }: OpenedArray): Promise<Uint8Array> {
  const data = new Uint8Array(elementCount(shape) * elementBytes(type));
  for (let filled = 0; filled < data.length;) {
    const part = await request('viewer.readPart', { id });
    data.set(part, filled);
    filled += part.length;
  }
  return data;
}

async function readOnce(path: string, watch: Watch): Promise<void> {
  const update = (change: (stream: Stream) => Stream) => {
    const stream = streamOf(path);
    if (stream && watches.get(path) === watch) putStream(change(stream));
  };
  try {
    const opened = await request('viewer.readFile', { path, layout: watch.layout, unlessVersion: watch.version });
    if (!opened) return;
    const frame = arrayToFrame({ ...opened, data: await fetchValues(opened) }, baseName(path));
    watch.version = opened.version;
    update((stream) => withFrame({ ...stream, stale: undefined }, frame, { source: FILE }));
  } catch (error) {
    watch.version = undefined;
    const stale = errorCode(error) === 'not-found' ? t`Deleted` : t`Earlier version`;
    update((stream) => ({ ...stream, stale, problem: errorMessage(error) }));
  }
}

/** Changes that come during a read are answered by one more read. */
async function refresh(path: string, watch: Watch): Promise<void> {
  watch.hasChanged = true;
  if (watch.isReading) return;
  watch.isReading = true;
  while (watch.hasChanged) {
    watch.hasChanged = false;
    await readOnce(path, watch);
  }
  watch.isReading = false;
}

export function viewFile(path: string, layout?: RawLayout): Promise<void> {
  const earlier = streamOf(path) && watches.get(path);
  const watch = earlier && earlier.layout === layout ? earlier : { layout };
  watches.set(path, watch);
  const stream = streamOf(path);
  const fresh = { ...newStream(FILE, path), ...(stream && { display: stream.display }) };
  putStream(stream && watch === earlier ? { ...stream, question: undefined } : fresh);
  showStream(streamKey(FILE, path));
  return refresh(path, watch);
}

export async function viewAsRaw(path: string): Promise<void> {
  const fileBytes = await request('viewer.fileBytes', { path });
  const initial = watches.get(path)?.layout ?? guessLayout(baseName(path), fileBytes);
  changeStream({ question: { fileBytes, initial } }, streamOf(path) ?? newStream(FILE, path));
  showStream(streamKey(FILE, path));
}

export function trackFiles(): void {
  divertFiles((path) => {
    const layout = watches.get(path)?.layout;
    if (KNOWN_FORMAT.test(path)) attempt(() => viewFile(path));
    else if (RAW.test(path)) attempt(() => (layout ? viewFile(path, layout) : viewAsRaw(path)));
    else return false;
    return true;
  });
  onEvent('files.changed', (changes) => {
    for (const [path, watch] of watches)
      if (streamOf(path) && changes.some((change) => isWithin(change.path, path))) void refresh(path, watch);
  });
}
