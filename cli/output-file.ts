import { access, constants, stat } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../core/user-error';
import { isHeaderFile, isScriptFile, isSourceFile, PROJECT_FILE_NAME } from '../protocol/file-kinds';
import { t } from '../protocol/i18n';

const isUsersWork = (file: string) =>
  isSourceFile(file) || isHeaderFile(file) || isScriptFile(file) || path.basename(file) === PROJECT_FILE_NAME;

/** Before a run, so that a long one is not lost to a mistyped name. */
export async function checkOutputFile(name: string): Promise<void> {
  const file = path.resolve(name);
  const found = await stat(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  const details = { file, fix: t`Give the name of a new file.` };
  if (found?.isDirectory() || /[\\/]$/.test(name)) throw new UserError('usage', t`This is a folder.`, details);
  if (found && isUsersWork(file)) throw new UserError('usage', t`The result would replace this source.`, details);
  await access(found ? file : path.dirname(file), constants.W_OK);
}
