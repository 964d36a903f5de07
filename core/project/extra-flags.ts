/**
 * People paste whole command lines into the "additional options". Those that Warpbench has a property for take effect
 * as that property, so that they reach every tool and device, and changes to what they name are noticed.
 */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isLibraryFile } from '../../protocol/link-properties';
import { PROPERTIES, type Settings } from '../../protocol/properties';
import { forwardedWords, NOT_A_LIBRARY, splitOptions } from './compiler-options';

const TAKES_PATH = ['-I', '-L', '-isystem', '-iquote', '-include'];

/** Takes `-I`, `-D` and their like out of `-Xcompiler`, since nvcc knows them too. `folder` may hold spaces and commas. */
function withPreprocessorOptionsUnwrapped(flags: string[], folder: string): string[] {
  return splitOptions(flags, ['-Xcompiler']).flatMap(({ name, value, written }) => {
    const words = name ? forwardedWords(value.replaceAll(folder, '\0')) : [];
    const inner = splitOptions(
      words.map((word) => word.replaceAll('\0', () => folder)),
      ['-D', '-U', '-I', '-isystem'],
    );
    const known = inner.flatMap((option) => (option.name ? option.written : []));
    const others = inner.flatMap((option) => (option.name ? [] : option.written));
    if (known.length === 0) return written;
    return others.length > 0 ? [...known, `-Xcompiler=${others.join(',')}`] : known;
  });
}

/** Joins `-I dir` into one argument, and makes paths absolute, since tools do not run in the project's folder. */
export function anchorFlags(given: string[], folder: string, isForNvcc: boolean): string[] {
  const flags = isForNvcc ? withPreprocessorOptionsUnwrapped(given, folder) : given;
  const wanted = [...TAKES_PATH, '-D', '-U', '-l', '-std', ...(isForNvcc ? ['-Xlinker'] : [])];
  return splitOptions(flags, wanted).flatMap(({ name, value }) => {
    const full = path.resolve(folder, value);
    if (!name) return /^[^-/]/.test(value) && isLibraryFile(value) && existsSync(full) ? full : value;
    if (!TAKES_PATH.includes(name)) return name.length === 2 ? name + value : `${name}=${value}`;
    return name.length === 2 ? name + full : [name, full];
  });
}

export const valuesOf = (flags: string[], option: string): string[] =>
  flags.filter((flag) => flag.startsWith(option) && !NOT_A_LIBRARY.test(flag)).map((flag) => flag.slice(option.length));

/** The files that the compilers are told to read more options from. */
export function optionFilesOf(settings: Settings): string[] {
  const flags = [...settings['host.extraFlags'], ...settings['cuda.extraFlags']];
  return splitOptions(flags, ['-optf']).flatMap(({ name, value }) =>
    name ? value.split(',') : (/^(?:-.*[=,])?@(.+)$/.exec(value)?.[1] ?? []),
  );
}

/** A library's file name with no folder is looked for beside its sheet, then in the library directories. */
function findLibrary(library: string, folders: string[]): string {
  if (!isLibraryFile(library) || existsSync(library)) return library;
  return folders.map((folder) => path.join(folder, path.basename(library))).find(existsSync) ?? library;
}

export const macroName = (define: string): string => /^\w+/.exec(define)?.[0] ?? '';

/** A later definition of a name replaces an earlier one. */
export const latestDefines = (defines: string[]): string[] => [
  ...new Map(defines.map((define) => [macroName(define), define])).values(),
];

export function withFlagsAsProperties(settings: Settings): Settings {
  const taken = new Set<string>();
  const flags = [...settings['host.extraFlags'], ...settings['cuda.extraFlags']];
  const take = (option: string, isUsable: (value: string) => boolean = () => true) => {
    const values = valuesOf(flags, option).filter(isUsable);
    for (const value of values) taken.add(option + value);
    return values;
  };
  const { type } = PROPERTIES.standard;
  const standards = take('-std=', (name) => type.kind === 'choice' && type.choices.includes(name));
  const libraryDirs = [...settings['link.libraryDirs'], ...take('-L')];
  // `-Xpreprocessor -DNAME` must stay a pair.
  const passedOn = flags.filter((_, at) => /^-X\w+$/.test(flags[at - 1] ?? ''));
  const isOwn = (define: string) => !passedOn.includes(`-D${define}`);
  const defines = [...valuesOf(flags, '-D').filter(isOwn), ...take('/D', (define) => /^\w+(=|$)/.test(define))];
  // Beside a -U of its name, a -D also keeps its place, since their order decides.
  take('-D', (define) => isOwn(define) && !flags.includes(`-U${macroName(define)}`));
  return {
    ...settings,
    defines: latestDefines([...settings.defines, ...defines]),
    standard: (standards.at(-1) as Settings['standard'] | undefined) ?? settings.standard,
    includeDirs: [...settings.includeDirs, ...take('-I')],
    'host.openmp': settings['host.openmp'] || flags.some((flag) => /(^|[=,])(-fopenmp|\/openmp)($|,)/.test(flag)),
    'link.libraryDirs': libraryDirs,
    'link.libraries': [...settings['link.libraries'].map((one) => findLibrary(one, libraryDirs)), ...take('-l')],
    'link.extraFlags': [...settings['link.extraFlags'], ...take('-Xlinker=').map((options) => `-Wl,${options}`)],
    'host.extraFlags': settings['host.extraFlags'].filter((flag) => !taken.has(flag)),
    'cuda.extraFlags': settings['cuda.extraFlags'].filter((flag) => !taken.has(flag)),
  };
}
