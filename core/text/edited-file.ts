import { createHash } from 'node:crypto';
import { access, constants, stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { FileContent, SaveRequest } from '../../protocol/files';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';
import { decodeText, encodeText } from './encoding';
import { hasMixedLineEnds, restoreLineEnds } from './line-ends';
import { readTextBytes, readTextFile, writeAtomically } from './text-file';

const versionOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

async function isReadOnly(file: string): Promise<boolean> {
  // Root passes every access check, but a file with no write bit is still meant to be left alone.
  if (((await stat(file)).mode & 0o222) === 0) return true;
  return access(file, constants.W_OK).then(
    () => false,
    () => true,
  );
}

export async function readForEditing(file: string, encoding?: string): Promise<FileContent> {
  const bytes = await readTextBytes(file);
  const { text, ...format } = await decodeText(bytes, encoding);
  return {
    text,
    format: { ...format, mixedLineEnds: hasMixedLineEnds(text) },
    version: versionOf(bytes),
    readOnly: await isReadOnly(file),
  };
}

async function compareAndSave({ path: file, text, format, replaces, copyOf }: SaveRequest): Promise<string> {
  const current = await readTextBytes(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (current) {
    // A rename would replace a read-only file without complaint.
    if (await isReadOnly(file)) throw new UserError('read-only', t`The file is read-only.`, { file });
    if (replaces !== null && versionOf(current) !== replaces) {
      throw new UserError('changed-on-disk', t`The file has changed on disk since it was opened.`, { file });
    }
  }
  const original = format.mixedLineEnds ? await readTextFile(copyOf ?? file).catch(() => undefined) : undefined;
  const bytes = encodeText(original ? restoreLineEnds(original.text, text) : text, format);
  await writeAtomically(file, bytes);
  return versionOf(bytes);
}

/** Two windows can have one file open, and each must see what the other has just written. */
const inTurn = pLimit(1);

/** Returns the new version. Throws `read-only`, `changed-on-disk` or `unencodable` before touching the file. */
export const saveEdits = (request: SaveRequest): Promise<string> => inTurn(() => compareAndSave(request));
