/** Restates CMake's targets as properties, so that checks, the editor and the CPU device see what CMake compiles. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isLibraryFile } from '../../../protocol/link-properties';
import { PROPERTIES, PROPERTY_KEYS } from '../../../protocol/properties';
import type { Section } from '../../../protocol/sheet-schema';
import { isInside } from '../../paths';
import { splitWords } from '../../process/split-words';
import { escapeMacros, toSlashes } from '../../project/macros';
import { findSheetProblem } from '../../project/sheet-document';
import { readOptions, splitWindowsWords, type Assignment, type Compiler } from '../options';
import { literalPattern, sectionOf, type Values } from '../sheet-text';
import type { CMakeProject } from './configure';
import type { CompileGroup, Target } from './file-api';

const LANGUAGES = new Map([
  ['CUDA', 'cuda'],
  ['CXX', 'c++'],
  ['C', 'c'],
]);

const KINDS = new Map([
  ['EXECUTABLE', 'executable'],
  ['SHARED_LIBRARY', 'sharedLibrary'],
  ['MODULE_LIBRARY', 'sharedLibrary'],
  ['STATIC_LIBRARY', 'staticLibrary'],
]);

export const isBuildable = ({ type }: Target): boolean => KINDS.has(type);

/** The target, and the libraries of the project that it is linked with. */
export function withLibraries(target: Target, all: Target[]): Target[] {
  const found = new Set([target]);
  for (const { dependencies } of found)
    for (const other of all)
      if (other.type.endsWith('_LIBRARY') && dependencies.some(({ id }) => id === other.id)) found.add(other);
  return [...found];
}

const wordsOf = (fragments: { fragment: string }[]) =>
  fragments.flatMap(({ fragment }) => (process.platform === 'win32' ? splitWindowsWords : splitWords)(fragment));

/** Says every property, so that one in warpbench.json cannot make a check differ from what CMake builds. */
function compileValues(group: CompileGroup, host: Compiler, isOwnFolder: (folder: string) => boolean): Values {
  const { assignments, others } = readOptions(
    wordsOf(group.compileCommandFragments),
    group.language === 'CUDA' ? 'nvcc' : host,
    host,
  );
  const all: Assignment[] = [
    ['includeDirs', group.includes.map((include) => include.path).filter((folder) => !isOwnFolder(folder))],
    ['defines', group.defines.map(({ define }) => define)],
    ...assignments.filter(([key]) => key !== 'cuda.verbose'),
    ...others.flatMap(({ compiler, words }): Assignment[] => {
      const standard = /^[-/]std[=: ](?:c|gnu)\+\+(\d\d)/.exec(words.join(' '))?.[1];
      if (standard) return [['standard', standard.startsWith('2') ? 'c++20' : 'c++17']];
      return [[compiler === 'nvcc' ? 'cuda.extraFlags' : 'host.extraFlags', words]];
    }),
  ];
  const valid = all.filter((one) => !findSheetProblem(sectionOf([one]), 'sheet'));
  const values: Values = new Map();
  for (const key of PROPERTY_KEYS.filter((one) => PROPERTIES[one].scope === 'file')) {
    const given = valid.filter(([other]) => other === key).map(([, value]) => value);
    if (PROPERTIES[key].type.kind === 'list')
      values.set(key, { replace: (given.flat() as string[]).map(escapeMacros) });
    else if (given.length > 0 || (key.startsWith('cuda.') && PROPERTIES[key].flags))
      values.set(key, given.at(-1) ?? PROPERTIES[key].default);
  }
  return values.set('compileAs', LANGUAGES.get(group.language) ?? 'auto');
}

/** The old FindCUDA module compiles .cu files with commands of its own, which the file API does not describe. */
function groupOf({ sources, compileGroups }: Target, source: Target['sources'][number]): CompileGroup | undefined {
  if (source.compileGroupIndex !== undefined) return compileGroups[source.compileGroupIndex];
  if (
    !sources.some((other) => other.path.includes(`_generated_${path.basename(source.path)}.o`)) ||
    !source.path.endsWith('.cu')
  )
    return undefined;
  return { includes: [], defines: [], ...compileGroups[0], language: 'CUDA', compileCommandFragments: [] };
}

export interface SheetRequest {
  cmake: CMakeProject;
  /** The first is the one that is built. */
  targets: Target[];
  folder: string;
  host: Compiler;
  toolkitRoot: string | undefined;
}

export function targetSheet({
  cmake: { model, workDir, buildDir },
  targets,
  folder,
  host,
  toolkitRoot,
}: SheetRequest): Section {
  const inToolkit = (file: string) =>
    toolkitRoot !== undefined && toolkitRoot !== '/usr' && isInside(toolkitRoot, file);
  // Each device brings its own runtime, and each build its own named launches.
  const isOwnFolder = (one: string) =>
    (inToolkit(one) && path.basename(one) === 'include') || (isInside(workDir, one) && !isInside(buildDir, one));
  const files = new Map<string, Section>();
  for (const target of targets) {
    for (const source of target.sources) {
      const [group, name] = [groupOf(target, source), toSlashes(path.relative(folder, source.path))];
      if (!group || !LANGUAGES.has(group.language) || files.has(name) || !existsSync(source.path)) continue;
      const values = compileValues(group, host, isOwnFolder);
      if (model.relocatable.includes(source.path)) values.set('cuda.relocatable', true);
      files.set(name, sectionOf(values));
    }
  }
  const linked = wordsOf(
    targets.flatMap(({ link }) => link?.commandFragments.filter(({ role }) => role !== 'flags') ?? []),
  );
  const libraries = linked.flatMap((word) => {
    if (word.startsWith('-l')) return [word.slice(2)];
    return path.isAbsolute(word) &&
      isLibraryFile(word) &&
      !isInside(buildDir, word) &&
      !/cudart|cudadevrt/.test(word) &&
      existsSync(word)
      ? [word]
      : [];
  });
  const [main] = targets;
  const values: Values = new Map();
  values.set('name', main?.name ?? '').set('kind', KINDS.get(main?.type ?? '') ?? 'executable');
  values.set('sources', { replace: [...files.keys()].map((name) => escapeMacros(literalPattern(name))) });
  values.set('link.libraries', [...new Set(libraries)].map(escapeMacros));
  values.set(
    'link.libraryDirs',
    linked
      .filter((word) => word.startsWith('-L') && !inToolkit(word.slice(2)))
      .map((word) => escapeMacros(word.slice(2))),
  );
  values.set(
    'host.openmp',
    targets.some(({ compileGroups }) => JSON.stringify(compileGroups).includes('openmp')),
  );
  return { ...sectionOf(values), files: Object.fromEntries(files) };
}
