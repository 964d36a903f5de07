import { lstat, mkdir, readdir, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { mapInBatches } from '../../core/lists';
import { isInside } from '../../core/paths';
import { UserError } from '../../core/user-error';
import type { FolderListing } from '../../protocol/files';
import { t } from '../../protocol/i18n';

/** Ignores case and puts frame2 before frame10. Several times faster than Intl.Collator, which a huge folder notices. */
async function sortNames(names: string[]): Promise<string[]> {
  const keyOf = (name: string) => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  const keyed = await mapInBatches(names, (name) => ({ name, key: keyOf(name) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ name }) => name);
}

export async function isFolder(file: string): Promise<boolean> {
  return (await stat(file).catch(() => undefined))?.isDirectory() ?? false;
}

export async function listFolder(folder: string): Promise<FolderListing> {
  const folders: string[] = [];
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name === '.git') continue;
    const opens = entry.isSymbolicLink() ? await isFolder(path.join(folder, entry.name)) : entry.isDirectory();
    (opens ? folders : files).push(entry.name);
  }
  return { folders: await sortNames(folders), files: await sortNames(files) };
}

/** Creates missing parents too, and never replaces anything. */
export async function createEntry(file: string, kind: 'file' | 'folder'): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await (kind === 'folder' ? mkdir(file) : writeFile(file, '', { flag: 'wx' }));
}

export async function renameEntry(from: string, to: string): Promise<void> {
  const [source, existing] = await Promise.all([lstat(from), lstat(to).catch(() => undefined)]);
  // Where the disk ignores case, a change of case finds the file itself under the new name.
  const changesCase = from.toLowerCase() === to.toLowerCase() && existing?.ino === source.ino;
  if (existing && !changesCase) throw new UserError('exists', t`${path.basename(to)} already exists.`);
  if (!changesCase && isInside(from, to)) throw new UserError('bad-name', t`Nothing can be moved into itself.`);
  await mkdir(path.dirname(to), { recursive: true });
  await rename(from, to);
}
