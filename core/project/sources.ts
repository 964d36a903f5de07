/** Decides which files a build compiles. */
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { isHeaderFile, isSourceFile } from '../../protocol/file-kinds';
import { t } from '../../protocol/i18n';
import type { Settings } from '../../protocol/properties';
import { filterInBatches, mapInBatches } from '../lists';
import { IncludeGraph, type IncludeNode } from '../source/include-graph';
import type { SourceIndex } from '../source/source-index';
import { UserError } from '../user-error';
import type { Project } from './project';

export interface SourceSelection {
  files: string[];
  /** The one with `main`, when the project does not list its sources. */
  main?: string;
  /** All that `sources` matches, built or not. */
  listed: string[];
  /** Nobody chose, and device code refers to other files. */
  needsRelocatable: boolean;
}

export interface SourceQuery {
  project: Project;
  settings: Settings;
  settingsOf: (file: string) => Settings;
  index: SourceIndex;
  /** Which program to build when the folder has several. */
  preferred?: string;
}

export async function listedSources(patterns: string[], project: Pick<Project, 'file'>): Promise<string[]> {
  const groups = await Promise.all(
    patterns.map(async (pattern) => {
      // From the pattern's own root: given a working folder, tinyglobby misreads brackets in its name.
      const options = { cwd: path.parse(pattern).root, absolute: true, expandDirectories: false };
      const matches = (await glob(pattern, options)).map((file) => path.resolve(file)).sort();
      const literal = pattern.replace(/\\(.)/g, '$1');
      if (isDynamicPattern(pattern.replace(/\\./g, ''))) return matches.filter(isSourceFile);
      if (matches.length > 0) return matches.filter((file) => !isHeaderFile(file));
      throw new UserError('missing-source', t`"sources" lists ${literal}, which is not a file.`, {
        file: project.file,
      });
    }),
  );
  return [...new Set(groups.flat())];
}

export async function topLevelSources(folder: string, index: SourceIndex): Promise<string[]> {
  // Dot files are editors' locks and macOS's resource forks.
  const names = (await readdir(folder)).filter((name) => isSourceFile(name) && !name.startsWith('.'));
  const files = await mapInBatches(names.sort(), (name) => path.join(folder, name));
  return filterInBatches(files, (file) => index.has(file));
}

function needsRelocatable(programs: IncludeNode[][]): boolean {
  const namesIn = (nodes: IncludeNode[], list: 'deviceDeclarations' | 'deviceDefinitions') =>
    nodes.flatMap(({ source }) => source.outline[list]);
  const defined = new Set(namesIn(programs.flat(), 'deviceDefinitions'));
  return programs.some((nodes) => {
    const own = new Set(namesIn(nodes, 'deviceDefinitions'));
    const borrows = namesIn(nodes, 'deviceDeclarations').some((name) => !own.has(name) && defined.has(name));
    return borrows || nodes.some(({ source }) => source.outline.launchesFromDevice);
  });
}

export async function selectSources({
  project,
  settings,
  settingsOf,
  index,
  preferred,
}: SourceQuery): Promise<SourceSelection> {
  const { entry, folder } = project;
  const isBuilt = (file: string) => !settingsOf(file).exclude;
  const listed = await listedSources(settings.sources, project);
  if (settings.sources.length > 0) {
    const files = await filterInBatches(listed, isBuilt);
    if (files.length === 0 && !entry)
      throw new UserError('no-sources', t`"sources" matches no file that is built.`, { file: project.file });
    if (!entry || files.includes(entry)) return { files, listed, needsRelocatable: false };
  }
  if (entry && !isSourceFile(entry) && settingsOf(entry).compileAs === 'auto') {
    throw new UserError('usage', t`${entry} is not a .cu, .cpp or .c file, a folder or a project file.`);
  }

  const graph = new IncludeGraph(index, settings.includeDirs, settings.sourceEncoding);
  const reached = new Map<string, IncludeNode[]>();
  const reach = async (file: string) => reached.set(file, await graph.reachedFrom(file));
  const filesOf = (file: string) => (reached.get(file) ?? []).map(({ source }) => source.file);
  // A compiler's own macros begin with an underscore. Any other is undefined unless the program mentions defining it.
  const mayHold = (file: string, macros: string[]) =>
    macros.every((macro) => {
      const own = settingsOf(file);
      const texts = (reached.get(file) ?? []).map(({ source }) => source.text);
      const options = [...own.defines, ...own['cuda.extraFlags'], ...own['host.extraFlags']];
      return (
        macro.startsWith('_') ||
        options.some((option) => option.includes(macro)) ||
        texts.some((text) => new RegExp(`define\\s+${macro}\\b`).test(text))
      );
    });
  const hasMain = (file: string) =>
    reached.get(file)?.some(({ source: { outline } }) => outline.hasMain && mayHold(file, outline.mainNeeds));
  const candidates = await filterInBatches(await topLevelSources(folder, index), isBuilt);

  /** A program, and the source beside each header that it includes, such as kernel.cu for kernel.h. */
  async function withCompanions(main: string): Promise<string[]> {
    const stem = (file: string) => file.slice(0, file.length - path.extname(file).length);
    const files = new Set([main]);
    for (const file of files) {
      await reach(file);
      const stems = filesOf(file).slice(1).map(stem);
      for (const other of candidates.filter((candidate) => stems.includes(stem(candidate)))) {
        await reach(other);
        if (!hasMain(other)) files.add(other);
      }
    }
    return [...files];
  }

  const withoutIncluded = (files: string[]) => {
    const targetsOf = (file: string) =>
      (reached.get(file) ?? []).flatMap(({ edges }) =>
        edges.filter(({ include, target }) => target !== file && mayHold(file, include.needs)),
      );
    const included = new Set(files.flatMap(targetsOf).map(({ target }) => target));
    return files.filter((file) => !included.has(file));
  };
  const finish = (files: string[], main?: string) => ({
    files,
    main,
    listed,
    needsRelocatable: needsRelocatable(files.map((file) => reached.get(file) ?? [])),
  });

  if (entry) return finish(withoutIncluded(await withCompanions(entry)), entry);
  await mapInBatches(candidates, reach);
  const files = withoutIncluded(candidates);
  if (files.length === 0)
    throw new UserError('usage', t`There is no .cu, .cpp or .c file to build in ${folder}.`, {
      fix: t`Open or name a source or a folder below it, or list the files of one program under "sources".`,
    });
  const mains = files.filter(hasMain);
  if (mains.length <= 1) return finish(files, mains[0]);
  const chosen =
    mains.find((main) => main === preferred) ?? mains.find((main) => filesOf(main).includes(preferred ?? ''));
  if (chosen) return finish(withoutIncluded(await withCompanions(chosen)), chosen);
  const names = mains.map((file) => path.basename(file)).join(', ');
  throw new UserError('usage', t`Several files have a main function: ${names}.`, {
    fix: t`Open or name the one to build, or list the files of one program under "sources".`,
  });
}
