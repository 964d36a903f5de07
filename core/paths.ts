import path from 'node:path';
import envPaths from 'env-paths';
import { lastingCopy, runningAppImage } from './app-image';

const userFolders = envPaths('warpbench', { suffix: '' });

/** Other programs cannot read Electron's archive, so the packaged app keeps the files they need beside it. */
export function outsideArchive(file: string): string {
  return file.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked');
}

/** `core/` and the bundles in `dist/` are both one level below the root. */
const shippedRoot = path.dirname(outsideArchive(import.meta.dirname));
const installedRoot = runningAppImage(shippedRoot) ? lastingCopy(shippedRoot, toolsPath('app-image')) : shippedRoot;

/** A file shipped with Warpbench. */
export function installedPath(...parts: string[]): string {
  return path.join(installedRoot, ...parts);
}

export function cachePath(...parts: string[]): string {
  return path.resolve(process.env.WARPBENCH_CACHE || userFolders.cache, ...parts);
}

/** Settings, trust decisions, layouts and backups: everything that belongs to the user and not to a project. */
export function configPath(...parts: string[]): string {
  return path.resolve(process.env.WARPBENCH_CONFIG || userFolders.config, ...parts);
}

/** Toolkits and tools that were installed on request. They are too large for a settings folder that roams. */
export function toolsPath(...parts: string[]): string {
  return path.resolve(process.env.WARPBENCH_CONFIG || userFolders.data, 'tools', ...parts);
}

/** A path of this machine, with `/` between its parts. On Linux a backslash is part of a name, and stays. */
export const posixPath = (file: string): string => file.split(path.sep).join('/');

/** True for the folder itself and anything below it. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
