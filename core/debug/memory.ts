/** Reads the memory behind a pointer or an array, as a picture. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { MAX_PICTURE_BYTES } from '../../protocol/debug';
import type { Frame } from '../../protocol/frame';
import { arrayToFrame } from '../../protocol/frame-array';
import { rawFileBytes, type RawLayout } from '../../protocol/frame-files';
import { decodeRaw } from '../frames/raw';
import type { Site } from '../run/site';
import { UserError } from '../user-error';
import { refusal, type Gdb } from './gdb';
import { MEMORY_FILE } from './launch';

/**
 * Expressions for the bytes, best first. cuda-gdb reads the GPU's memory only through a type that names its space:
 * by address alone it gives zeros, with no error. In a kernel a pointer's own type does that.
 */
async function spellings(gdb: Gdb, site: Site, inKernel: boolean, pointer: string, bytes: number): Promise<string[]> {
  const plain = `*(char *)(${pointer})@${bytes}`;
  if (site.device.kind === 'cpu') return [plain];
  const global = `*(@global char *)(${pointer})@${bytes}`;
  const namesSpace = inKernel && (await gdb.type(`whatis ${pointer}`).catch(refusal)).includes('@');
  if (!namesSpace) return [global, plain];
  const size = Number(await gdb.evaluate(`sizeof(*(${pointer}))`).catch(refusal));
  // A parameter cannot be cast, and a `void *` has no elements.
  const address = /0x\w+/.exec(await gdb.evaluate(pointer).catch(refusal))?.[0];
  return [size > 0 ? `*(${pointer})@${Math.ceil(bytes / size)}` : `*(@global char *)${address}@${bytes}`];
}

export async function readPicture(
  gdb: Gdb,
  site: Site,
  inKernel: boolean,
  pointer: string,
  layout: RawLayout,
): Promise<Frame> {
  const bytes = rawFileBytes(layout);
  if (bytes > MAX_PICTURE_BYTES)
    throw new UserError('too-large', 'The debugger reads at most 256 MiB for a picture.', {
      fix: 'View a part of it.',
    });
  let problem: string | undefined;
  for (const spelling of await spellings(gdb, site, inKernel, pointer.replace(/\s+/g, ' '), bytes)) {
    problem = await gdb.type(`dump binary value ${MEMORY_FILE.inGdb} ${spelling}`).then(() => undefined, refusal);
    if (problem) continue;
    const data = await readFile(path.join(await site.collect(), MEMORY_FILE.name));
    return arrayToFrame(decodeRaw(data, layout), pointer);
  }
  throw new UserError('unreadable-memory', problem ?? '');
}
