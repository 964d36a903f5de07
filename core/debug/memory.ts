/** Reads the memory behind a pointer or an array, as a picture. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { MAX_PICTURE_BYTES } from '../../protocol/debug';
import type { Frame } from '../../protocol/frame';
import { arrayToFrame } from '../../protocol/frame-array';
import { rawFileBytes, type RawLayout } from '../../protocol/frame-files';
import { t } from '../../protocol/i18n';
import { decodeRaw } from '../frames/raw';
import type { Site } from '../run/site';
import { UserError } from '../user-error';
import { refusal, type Gdb } from './gdb';
import { MAX_VALUE_BYTES, MEMORY_FILE } from './launch';
import { changesValues } from './source-facts';

/** For cuda-gdb. Until the program first uses the GPU it reads zeros there at any address, even one that is none. */
export async function pointsToGpu(gdb: Gdb, pointer: string): Promise<boolean> {
  const reads = async (address: string) =>
    /^-?\d/.test(await gdb.evaluate(`*(@global char *)(${address})`).catch(refusal));
  return (await reads(pointer)) && !(await reads('4096'));
}

/**
 * An expression for the bytes. cuda-gdb reads the GPU's memory only through a type that names its space:
 * by address alone it gives zeros, with no error. In a kernel a pointer's own type does that.
 */
async function spellingOf(gdb: Gdb, site: Site, inKernel: boolean, pointer: string, bytes: number): Promise<string> {
  const plain = `*(char *)(${pointer})@${bytes}`;
  if (site.device.kind === 'cpu') return plain;
  const namesSpace = inKernel && (await gdb.type(`whatis ${pointer}`).catch(refusal)).includes('@');
  if (!namesSpace) return (await pointsToGpu(gdb, pointer)) ? `*(@global char *)(${pointer})@${bytes}` : plain;
  const size = Number(await gdb.evaluate(`sizeof(*(${pointer}))`).catch(refusal));
  // A parameter cannot be cast, and a `void *` has no elements.
  const address = /0x\w+/.exec(await gdb.evaluate(pointer).catch(refusal))?.[0];
  return size > 0 ? `*(${pointer})@${Math.ceil(bytes / size)}` : `*(@global char *)${address}@${bytes}`;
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
    throw new UserError('too-large', t`The debugger reads at most 256 MiB for a picture.`, {
      fix: t`View a part of it.`,
    });
  if (changesValues(pointer)) throw new UserError('changes-values', t`The expression must not change a value.`);
  const spelling = await spellingOf(gdb, site, inKernel, pointer.replace(/\s+/g, ' '), bytes);
  await gdb.send('-gdb-set max-value-size unlimited');
  await gdb
    .type(`dump binary value ${MEMORY_FILE.inGdb} ${spelling}`)
    .finally(() => gdb.send(`-gdb-set max-value-size ${MAX_VALUE_BYTES}`));
  const data = await readFile(path.join(await site.collect(), MEMORY_FILE.name));
  return arrayToFrame(decodeRaw(data, layout), pointer);
}
