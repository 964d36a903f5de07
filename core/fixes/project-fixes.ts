/** Quick fixes that change how files are built. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { escapePath, glob } from 'tinyglobby';
import type { QuickFix } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { writtenValue } from '../../protocol/sheet-schema';
import type { PreparedBuild } from '../build/prepare';
import { sourcesOf } from '../build/unit-sources';
import { unqualifiedName } from '../kernels/demangle';
import { escapeMacros, toSlashes } from '../project/macros';
import { changeProperty, extendList } from './changes';
import { cudaUnits, type Fixer } from './fault';

const MAX_FOLDERS_OFFERED = 3;

export const compileAsCuda: Fixer = ({ unit }, build) =>
  unit
    ? [{ title: t`Compile ${unit.label} as CUDA`, changes: [changeProperty(build, 'compileAs', 'cuda', unit.source)] }]
    : [];

/** For the whole project, and for each file that says otherwise. */
export function relocatableFix(build: PreparedBuild): QuickFix {
  const key = 'cuda.relocatable';
  const dissenting = cudaUnits(build).filter(({ source }) =>
    build.configured
      .layersOf(source)
      .some(({ keyPath, section }) => keyPath.includes('files') && writtenValue(section, key) === false),
  );
  const changes = [undefined, ...dissenting].map((unit) => changeProperty(build, key, true, unit?.source));
  return { title: t`Turn on relocatable device code`, changes };
}

export const shareAcrossFiles: Fixer = async ({ diagnostic, details: { name = '' }, unit }, build) => {
  // A variable declared extern needs it even beside its definition. A function that is missing here is elsewhere.
  const others = await sourcesOf(
    cudaUnits(build).filter((other) => other !== unit || diagnostic.code !== 'ptxas'),
    build,
  );
  const isDefined = others.some(({ outline }) => outline.deviceDefinitions.includes(unqualifiedName(name)));
  return isDefined ? [relocatableFix(build)] : [];
};

export const excludeIncludedSource: Fixer = ({ diagnostic: { file, message } }, build) => {
  const { units } = build.context;
  const isNamed = ({ label, source }: (typeof units)[number]) => source === file || message.includes(label);
  const included = units.filter((unit) =>
    units.some((other) => other !== unit && other.reached.includes(unit.source) && (isNamed(unit) || isNamed(other))),
  );
  // Where several are included, the one that holds the definition is the one at fault.
  const holder = included.filter(({ source }) => source === file);
  return (holder.length > 0 ? holder : included).map(({ label, source }) => ({
    title: t`Exclude ${label} from the build, since another file includes it`,
    changes: [changeProperty(build, 'exclude', true, source)],
  }));
};

export const linkLibrary: Fixer = ({ details: { title, library = '' } }, build) => {
  const { device, context } = build;
  const folders = [...context.settings['link.libraryDirs'], ...(context.toolchain.toolkit?.libraryDirs ?? [])];
  const files = [`lib${library}.so`, `lib${library}.a`, `${library}.lib`];
  const isInstalled = folders.some((folder) => files.some((file) => existsSync(path.join(folder, file))));
  if (device.kind !== 'gpu' || !isInstalled || context.settings['link.libraries'].includes(library)) return [];
  return [{ title: t`Link ${title}`, changes: [extendList(build, 'link.libraries', library)] }];
};

export const turnOnOpenMp: Fixer = (_fault, build) => [
  { title: t`Turn on OpenMP`, changes: [changeProperty(build, 'host.openmp', true)] },
];

/** Nearer folders first. The search is shallow, since a check runs it and a lone file may be in a home folder. */
export const addIncludeDir: Fixer = async ({ details: { name = '' } }, build) => {
  const header = path.posix.normalize(toSlashes(name));
  if (header.startsWith('../') || path.isAbsolute(header)) return [];
  const patterns = ['', '*/', '*/*/', '*/*/*/'].map((folders) => folders + escapePath(header));
  const found = await glob(patterns, {
    cwd: build.project.folder,
    ignore: ['**/node_modules'],
    expandDirectories: false,
  });
  return found
    .map((file) => file.slice(0, -header.length).slice(0, -1) || '.')
    .toSorted((a, b) => a.length - b.length || a.localeCompare(b))
    .slice(0, MAX_FOLDERS_OFFERED)
    .map((folder) => ({
      title: t`Add ${folder} to the include directories`,
      changes: [extendList(build, 'includeDirs', escapeMacros(folder))],
    }));
};

export const addNvccOption =
  (option: string): Fixer =>
  (_fault, build) => [
    { title: t`Add ${option} to nvcc's options`, changes: [extendList(build, 'cuda.extraFlags', option)] },
  ];
