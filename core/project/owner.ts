import { existsSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { PROJECT_FILE_NAME } from '../../protocol/file-kinds';
import { hasCMakeProject, usesCMake } from '../interop/cmake/detect';
import { isInside } from '../paths';
import { SourceIndex } from '../source/source-index';
import { configure } from './configured';
import { loadProject, locateProject } from './project';
import { listedSources, topLevelSources } from './sources';

/** Nearest first, up to and including `root`. */
export function foldersAbove(file: string, root: string): string[] {
  const folder = path.dirname(file);
  return folder !== file && isInside(root, folder) ? [folder, ...foldersAbove(folder, root)] : [];
}

async function mainIn(folder: string, likeliest: string): Promise<string | undefined> {
  const index = new SourceIndex();
  const sources = await topLevelSources(folder, index).catch((): string[] => []);
  for (const file of sources.includes(likeliest) ? [likeliest, ...sources] : sources) {
    if ((await index.read(file).catch(() => undefined))?.outline.hasMain) return file;
    // Files that have been read before come back without a pause.
    await setImmediate();
  }
  return undefined;
}

/** A project that cannot be read claims everything, so that its error is seen. */
async function lists(folder: string, files: string[]): Promise<boolean> {
  try {
    const project = await loadProject(await locateProject(folder));
    const listed = await listedSources(configure(project, {}).settings.sources, project);
    return files.some((file) => listed.includes(file));
  } catch {
    return true;
  }
}

async function isBuiltByCMake(folder: string): Promise<boolean> {
  try {
    const project = await loadProject(await locateProject(folder));
    return usesCMake(project, configure(project, {}).settings);
  } catch {
    return true;
  }
}

/** The folder whose program a file belongs to: the nearest with a project file or a `main` of its own. */
export async function findOwner(file: string, root: string): Promise<string | undefined> {
  const folders = foldersAbove(file, root);
  const declared = folders.find((folder) => existsSync(path.join(folder, PROJECT_FILE_NAME)));
  const cmakeRoot = folders.findLast(hasCMakeProject);
  if (cmakeRoot && (declared ?? cmakeRoot) === cmakeRoot && (await isBuiltByCMake(cmakeRoot))) return cmakeRoot;
  for (const folder of folders) {
    if (folder === declared) break;
    const main = await mainIn(folder, file);
    if (main) return declared && (await lists(declared, [file, main])) ? declared : folder;
  }
  return declared;
}
