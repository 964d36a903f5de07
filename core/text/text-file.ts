import { mkdir, open, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { writeFile } from 'atomically';
import { t } from '../../protocol/i18n';
import { removeAbandoned, scratchName } from '../scratch';
import { UserError } from '../user-error';
import { decodeText, type DecodedText } from './encoding';

export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** Refuses pipes and devices, which would hang, and files too large to be text. */
export async function readTextBytes(file: string): Promise<Buffer> {
  const info = await stat(file);
  if (!info.isFile()) throw new UserError('not-a-file', t`This is not a regular file.`, { file });
  if (info.size > MAX_TEXT_BYTES) {
    throw new UserError('file-too-large', t`Text files are limited to ${MAX_TEXT_BYTES >> 20} MiB.`, { file });
  }
  return readFile(file);
}

export async function readTextFile(file: string, encoding?: string): Promise<DecodedText> {
  const bytes = await readTextBytes(file);
  try {
    return await decodeText(bytes, encoding);
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.code, error.message, { file }) : error;
  }
}

/** The folders that have been cleared of what interrupted writes left. */
const swept = new Set<string>();

/** After a crash or on a full disk the file holds the old bytes or the new. Links and permissions are kept. */
export async function writeAtomically(file: string, bytes: Uint8Array): Promise<void> {
  let sweeping: Promise<void> | undefined;
  const tmpCreate = (target: string) => {
    const folder = path.dirname(target);
    if (!swept.has(folder)) sweeping = removeAbandoned(folder);
    swept.add(folder);
    return path.join(folder, `.${scratchName()}`);
  };
  // Given a buffer, `atomically` takes a short write for a whole one; a stream writes on until it is done or fails.
  // Its default is also to retry a denied write for many seconds.
  await writeFile(file, Readable.from([bytes]), { timeout: 1000, tmpCreate }).catch((error: NodeJS.ErrnoException) => {
    // It would name the temporary file, or none.
    throw Object.assign(error, { path: file });
  });
  await sweeping;
}

/** Replaces nothing. On a full disk it leaves no part of a file, which would be in the way of the next attempt. */
export async function writeNewFile(file: string, content: string | Uint8Array): Promise<void> {
  // A recursive mkdir reports a full or read-only disk as a missing folder.
  await mkdir(path.dirname(file), { recursive: true }).catch(() => mkdir(path.dirname(file)));
  const handle = await open(file, 'wx');
  try {
    await handle.writeFile(content).finally(() => handle.close());
  } catch (error) {
    await rm(file, { force: true });
    throw Object.assign(error as Error, { path: file });
  }
}
