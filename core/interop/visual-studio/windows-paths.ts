import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { ignoringFailure } from '../../ignoring-failure';
import { toSlashes } from '../../project/macros';

/** A drive or a network share. */
export const isWindowsAbsolute = (written: string): boolean => /^([a-z]:|[\\/]{2})/i.test(written);

export const isFile = (file: string): boolean => ignoringFailure(() => statSync(file).isFile()) ?? false;

export const relativeTo = (folder: string, file: string): string => toSlashes(path.relative(folder, file)) || '.';

/** The file or folder that Windows would find at an absolute path, as it is spelled on disk. */
export function findAnyCase(file: string): string | undefined {
  const parent = path.dirname(file);
  if (parent === file) return existsSync(file) ? file : undefined;
  // Where case does not matter, the spelling on disk still matters to the next system that the project goes to.
  if (process.platform === 'linux' && existsSync(file)) return file;
  const folder = findAnyCase(parent);
  if (folder === undefined) return undefined;
  const wanted = path.basename(file);
  const names = ignoringFailure(() => readdirSync(folder)) ?? [];
  const name = names.find((one) => one === wanted) ?? names.find((one) => one.toLowerCase() === wanted.toLowerCase());
  return name === undefined ? (existsSync(file) ? file : undefined) : path.join(folder, name);
}

/** Windows takes paths of 32,767 characters, but none that a project names has this many parts. */
const MAX_PATH_PARTS = 256;

export function findFrom(folder: string, written: string): string | undefined {
  // Looking at a share would send the user's credentials to whichever host the project names.
  if (/^[\\/]{2}/.test(written) || written.includes('\0')) return undefined;
  if (written.split(/[\\/]/, MAX_PATH_PARTS).length === MAX_PATH_PARTS) return undefined;
  return findAnyCase(path.resolve(folder, toSlashes(written)));
}

/** Nearest first, the folder itself included. */
export function foldersFrom(folder: string): string[] {
  return path.dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(path.dirname(folder))];
}

const COMMON_FOLDER = /^(inc(lude)?|lib\d*|src|bin|build|common|x64|x86|win32|debug|release|\.+)$/i;

/** Finds `D:\work\blur\include` in a copy of `blur`, by the last folder name that the two paths share. */
export function relocate(folder: string, written: string): string | undefined {
  const parts = toSlashes(written).split('/').filter(Boolean);
  if (parts.length >= MAX_PATH_PARTS) return undefined;
  for (const ancestor of foldersFrom(folder).slice(0, 3)) {
    const at = parts.findLastIndex((part) => part.toLowerCase() === path.basename(ancestor).toLowerCase());
    const found = at > 0 ? findFrom(ancestor, parts.slice(at + 1).join('/')) : undefined;
    if (found) return found;
  }
  // The copy's top folder may have another name. Any library has an `include`, so that alone proves nothing.
  const tails = parts.map((_, at) => parts.slice(at)).filter(([first = '']) => !COMMON_FOLDER.test(first));
  return tails.slice(1).flatMap((tail) => findFrom(path.dirname(folder), tail.join('/')) ?? [])[0];
}
