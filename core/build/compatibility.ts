/** Chooses Warpbench's stand-ins for the helper headers that old CUDA code includes. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../protocol/properties';
import { installedPath } from '../paths';
import { splitOptions } from '../project/compiler-options';
import type { Replacer } from '../source/include-graph';

const each = (names: string[], standIn: (name: string) => string) =>
  names.map((name): [string, string] => [name, standIn(name)]);

/** Used when the project has no such file, in whichever folder the include expects it. */
const HELPERS = new Map([
  ...each(['book.h', 'cpu_bitmap.h', 'cpu_anim.h', 'gpu_anim.h', 'gl_helper.h'], (name) => name),
  ...each(['cutil.h', 'cutil_inline.h'], (name) => `sdk/${name}`),
  ...each(
    ['cuda', 'functions', 'image', 'math', 'string', 'timer'].map((topic) => `helper_${topic}.h`),
    (name) => `sdk/${name}`,
  ),
  ['cutil_inline_runtime.h', 'sdk/cutil_inline.h'],
  ['cutil_math.h', 'sdk/helper_math.h'],
]);

/** Used away from Windows, when the project has no such file. */
const WINDOWS_HEADERS = new Map([
  ...each(['windows.h', 'conio.h', 'tchar.h'], (name) => `windows/${name}`),
  ...each(['stdafx.h', 'pch.h', 'targetver.h', 'sdkddkver.h'], () => 'windows/stdafx.h'),
]);

const OPENGL_HEADER = /(^|\/)((gl|glut)\/)?(free)?glut\.h$|(^|\/)gl\/(gl|glext|glx)\.h$/;
const OPENGL_LIBRARY = /(^|[\\/\s]|-l)(lib)?((free)?glut|gl|opengl|glew|glfw)(32|64|3)?s?(\.[\w.]+)?$/i;

/** All that the choice depends on. */
export function replacerInputs(settings: Settings): { hasRealOpenGl: boolean; otherIncludeDirs: string[] } {
  const flags = [...settings['host.extraFlags'], ...settings['cuda.extraFlags']].map((flag) =>
    flag.replace(/^\/I/, '-I'),
  );
  return {
    hasRealOpenGl: [...settings['link.libraries'], ...settings['link.extraFlags'], ...settings['link.gccFlags']].some(
      (library) => OPENGL_LIBRARY.test(library),
    ),
    otherIncludeDirs: splitOptions(flags, ['-I', '-isystem']).flatMap(({ name, value }) => (name ? value : [])),
  };
}

/** `platform` is that of the machine that compiles. */
export function compatibilityReplacer(
  settings: Settings,
  exists: (file: string) => boolean = existsSync,
  platform = process.platform,
): Replacer {
  const { hasRealOpenGl, otherIncludeDirs } = replacerInputs(settings);
  const standIn = (name: string) => installedPath('native-kernels', 'compat', name);
  return (written, found) => {
    const name = written.replaceAll('\\', '/').toLowerCase();
    const known =
      HELPERS.get(path.posix.basename(name)) ?? (platform === 'win32' ? undefined : WINDOWS_HEADERS.get(name));
    if (known && !found && !otherIncludeDirs.some((folder) => exists(path.resolve(folder, written)))) {
      return standIn(known);
    }
    if (hasRealOpenGl) return undefined;
    // The book's own picture classes stay, changed or not. They draw through the imitation of GLUT.
    if (found?.outline.guard === '__GL_HELPER_H__') return standIn('gl_helper.h');
    if (name === 'cuda_gl_interop.h') return standIn(name);
    return OPENGL_HEADER.test(name) ? standIn('GL/glut.h') : undefined;
  };
}
