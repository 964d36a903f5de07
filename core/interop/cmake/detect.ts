import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CMAKE_LISTS } from '../../../protocol/interop';
import type { Settings } from '../../../protocol/properties';
import { stampOf } from '../../fingerprint';
import { ignoringFailure } from '../../ignoring-failure';
import type { Project } from '../../project/project';

export const EXPORT_MARK = '# Exported from Warpbench.';

export const isCMakeFile = (file: string): boolean => file.endsWith('.cmake') || path.basename(file) === CMAKE_LISTS;

/** The top of a CMake project that somebody wrote, and not a subdirectory or an export. */
export function hasCMakeProject(folder: string): boolean {
  const file = path.join(folder, CMAKE_LISTS);
  const bytes = (stampOf(file) && ignoringFailure(() => readFileSync(file, 'latin1'))) || '';
  // Only ASCII matters here, whatever the encoding.
  const text = bytes.replace(/[^\t-~]/g, '');
  return /^[ \t]*project[ \t]*\(/im.test(text) && !text.startsWith(EXPORT_MARK);
}

/** One source file that is named by itself is still built by itself. */
export function usesCMake({ entry, folder }: Project, { buildSystem, sources }: Settings): boolean {
  if (entry) return path.basename(entry) === CMAKE_LISTS;
  return buildSystem === 'auto' ? sources.length === 0 && hasCMakeProject(folder) : buildSystem === 'cmake';
}
