import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { ignoringFailure } from '../ignoring-failure';
import { cachePath } from '../paths';
import { UserError } from '../user-error';

/** What the work folder must hold before any step runs, by relative path. */
export interface WorkFiles {
  texts: Record<string, string>;
  /** To their targets. */
  links: Record<string, string>;
}

/** nvcc puts the full path of its input between double quotes in a shell command. */
const survivesShell = (folder: string) => !(process.platform === 'win32' ? /[%!]/ : /[$`"\\\p{Cc}]/u).test(folder);

export function privateTemporaryFolder(root = [tmpdir(), '/tmp'].find(survivesShell) ?? tmpdir()): string {
  const folder = path.join(root, `warpbench-${process.getuid?.() ?? 'work'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const info = lstatSync(folder);
  if (process.getuid && (!info.isDirectory() || info.uid !== process.getuid() || (info.mode & 0o077) !== 0)) {
    throw new UserError('unsafe-folder', t`${folder} is not private to you, so nothing is built there.`, {
      fix: t`Set WARPBENCH_CACHE to a folder with no $, quote or backslash in its path.`,
    });
  }
  return folder;
}

/** The first place for work folders whose path nvcc can cope with. */
export function workFoldersRoot(buildDir?: string): string {
  const places = [...(buildDir === undefined ? [] : [path.join(buildDir, '.warpbench')]), cachePath('builds')];
  return places.find(survivesShell) ?? privateTemporaryFolder();
}

export const chooseWorkFolder = (name: string, buildDir: string | undefined): string =>
  path.join(workFoldersRoot(buildDir), name);

export const workFolderLock = (workDir: string): string => path.join(workDir, 'build');

const markerOf = (workDir: string) => path.join(workDir, '.warpbench-work');

/** Whether Warpbench made the folder. The cache may have been moved to where the user has a `builds` of their own. */
export const isWorkFolder = (folder: string): boolean => existsSync(markerOf(folder));

/** Leaves alone what is already right, so that its time stamp says it has not changed. */
export function writeWorkFiles(workDir: string, { texts, links }: WorkFiles): void {
  if (!isWorkFolder(workDir)) {
    mkdirSync(workDir, { recursive: true });
    writeFileSync(markerOf(workDir), '');
  }
  for (const [name, text] of Object.entries(texts)) {
    const file = path.resolve(workDir, name);
    if (ignoringFailure(() => readFileSync(file, 'utf8')) === text) continue;
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  for (const [name, target] of Object.entries(links)) {
    const link = path.resolve(workDir, name);
    if (ignoringFailure(() => readlinkSync(link)) === target) continue;
    mkdirSync(path.dirname(link), { recursive: true });
    rmSync(link, { force: true });
    // Windows lets anyone make a junction to a folder.
    symlinkSync(target, link, path.extname(name) ? 'file' : 'junction');
  }
}
