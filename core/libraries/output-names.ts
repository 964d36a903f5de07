import path from 'node:path';
import { t } from '../../protocol/i18n';
import type { Settings } from '../../protocol/properties';
import type { Project } from '../project/project';
import { UserError } from '../user-error';

export const isLibrary = ({ kind }: Settings): boolean => kind === 'sharedLibrary' || kind === 'staticLibrary';

/** `main` is the source with a main function, which names a program that has no other name. */
export function targetName(project: Project, settings: Settings, main?: string): string {
  if (!settings.name) return (main ? path.parse(main).name : path.basename(project.folder)) || 'program';
  if (!/[\\/]|^\.+$/.test(settings.name)) return settings.name;
  throw new UserError('invalid-sheet', t`"name": Expected a file name, with no folder.`, { file: project.file });
}

/** `my_filters` for "my filters": a name that C, Python and MATLAB all accept. */
export const identifierOf = (name: string): string => name.replace(/\W+/g, '_').replace(/^(?![A-Za-z])/, 'lib');

export function outputFileName(
  name: string,
  kind: Exclude<Settings['kind'], 'mex'>,
  platform: NodeJS.Platform,
): string {
  if (platform === 'win32') return name + { executable: '.exe', sharedLibrary: '.dll', staticLibrary: '.lib' }[kind];
  if (kind === 'executable') return name;
  return `lib${name}.${kind === 'staticLibrary' ? 'a' : platform === 'darwin' ? 'dylib' : 'so'}`;
}

/** `libfilters.rdc.a` for `libfilters.a`: the same objects before their device link. */
export const unlinkedTwinOf = (archive: string): string => archive.replace(/\.\w+$/, '.rdc$&');
