/** NVRTC, which slim toolkits leave out and the Doctor can install beside them. */
import path from 'node:path';
import type { Environment } from '../process/run-tool';
import { variable } from './environment';
import { entriesOf } from './folders';
import { condaRoot, privatePrefixes } from './private-tools';
import { isStubs, usualFolders, type Toolkit } from './toolkit';

export const NVRTC_LIBRARY = /^(libnvrtc\.so\.\d+|nvrtc64_\d+_0\.dll)$/;

/** Without a toolkit, the newest will do. */
const privateRoot = (toolkit?: Toolkit) =>
  privatePrefixes(/^nvrtc-/)
    .filter((prefix) => !toolkit || `${path.basename(prefix)}.`.startsWith(`nvrtc-${toolkit.version}.`))
    .map((prefix) => condaRoot(prefix))[0];

/** The shared library, to load. */
export function findNvrtc(toolkit: Toolkit | undefined): string | undefined {
  const roots = [toolkit?.root, privateRoot(toolkit)].flatMap((root) => root ?? []);
  const beside = roots.flatMap((root) => [
    ...usualFolders(root).libraryDirs,
    path.join(root, 'bin', 'x64'),
    path.join(root, 'bin'),
  ]);
  const folders = [...(toolkit?.libraryDirs ?? []).filter((folder) => !isStubs(folder)), ...beside];
  return folders.flatMap((folder) => entriesOf(folder, NVRTC_LIBRARY))[0];
}

/** Makes an installed NVRTC a part of the toolkit of its version, so that programs can include and link it. */
export function withPrivateNvrtc(
  toolkit: Toolkit,
  environment: Environment,
): { toolkit: Toolkit; environment: Environment } {
  const root = privateRoot(toolkit);
  if (!root) return { toolkit, environment };
  // The environment's own `lib` has a libstdc++, which must not replace the compiler's.
  const { includeDirs, libraryDirs } = usualFolders(entriesOf(path.join(root, 'targets'))[0] ?? root);
  // nvcc knows only its own folders, and its host compiler reads this variable.
  const name = process.platform === 'win32' ? 'INCLUDE' : 'CPATH';
  return {
    toolkit: {
      ...toolkit,
      includeDirs: [...toolkit.includeDirs, ...includeDirs],
      libraryDirs: [...libraryDirs, ...toolkit.libraryDirs],
    },
    environment: {
      ...environment,
      [name]: [variable(environment, name), ...includeDirs].filter(Boolean).join(path.delimiter),
    },
  };
}
