import type { readdir as Readdir } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { callbackify } from 'node:util';
import { limitFunction } from 'p-limit';
import { glob } from 'tinyglobby';
import { isHeaderFile, isSourceFile, PROJECT_FILE_NAME } from '../../protocol/file-kinds';
import type { Launch } from '../../protocol/launch';
import type { Settings } from '../../protocol/properties';
import { compatibilityReplacer, replacerInputs } from '../build/compatibility';
import { languageOf, readProject } from '../build/prepare';
import type { Language } from '../build/step';
import { hashOf } from '../fingerprint';
import { forEditor } from '../libraries/for-editor';
import { mapInBatches } from '../lists';
import { usesCMake } from '../interop/cmake/detect';
import { FOR_EDITOR } from '../interop/cmake/open';
import { isInside } from '../paths';
import { configure, type ConfigureOptions } from '../project/configured';
import { findOwner } from '../project/owner';
import { loadProject, type Drafts, type Project } from '../project/project';
import { EMPTY_SHEET_TEXT } from '../project/sheet-document';
import { selectSources } from '../project/sources';
import { IncludeGraph, type IncludeNode } from '../source/include-graph';
import { SourceIndex } from '../source/source-index';
import { readTextFile } from '../text/text-file';

/** How a file is compiled: as a source of its own, or as a part of the one that includes it. */
export interface FileContext {
  file: string;
  language: Language;
  settings: Settings;
  launches: ReadonlyMap<string, Launch>;
  /** Generated export headers, by name. */
  headers?: Record<string, string>;
  /** The source first, then the user's files that it may include. */
  nodes: IncludeNode[];
}

/** A header that nothing includes would otherwise have a whole repository read. */
const MAX_INCLUDER_CANDIDATES = 200;

/** Thousands of folders read at once would all be answered in one turn of the main process. */
const PACED = { readdir: callbackify(limitFunction(readdir, { concurrency: 8 })) as typeof Readdir };

function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

export const filesOf = (nodes: IncludeNode[]): string[] => nodes.map(({ source }) => source.file);

/** The programs in the open folder and how their files relate. Each answer is worked out once, so replace it after a change. */
export class Codebase {
  private readonly index: SourceIndex;
  private readonly graphs = new Map<string, IncludeGraph>();

  constructor(
    readonly root: string,
    readonly drafts: Drafts,
    private readonly options: ConfigureOptions & { isTrusted?: boolean },
  ) {
    this.index = new SourceIndex(drafts);
  }

  /** A sheet that is being edited is often broken, and the defaults serve better than nothing. */
  private readonly projectIn = memoize(async (folder) => {
    const location = { folder, file: path.join(folder, PROJECT_FILE_NAME) };
    const resolve = (project: Project, options: ConfigureOptions) =>
      forEditor(project, configure(project, options), options);
    try {
      const project = await loadProject(location);
      try {
        const own = configure(project, this.options);
        if (!this.options.isTrusted || !usesCMake(project, own.settings)) return resolve(project, this.options);
        const read = await readProject({ target: folder, configuration: own.configuration, purpose: FOR_EDITOR });
        return forEditor(project, read.configured, this.options);
      } catch {
        // The selected configuration may be another project's.
        return resolve(project, { ...this.options, configuration: undefined });
      }
    } catch {
      return resolve(await loadProject(location, new Map([[location.file, EMPTY_SHEET_TEXT]])), {});
    }
  });

  private readonly listing = memoize(async (root) => {
    const found = await glob('**', { cwd: root, fs: PACED, followSymbolicLinks: false, ignore: ['**/node_modules'] });
    return mapInBatches(found.sort(), (name) => path.resolve(root, name));
  });

  private async sourcesIn(folder: string, preferred: string): Promise<string[]> {
    const query = { ...(await this.projectIn(folder)), index: this.index, preferred };
    return selectSources(query).then(
      ({ files }) => files,
      () => [],
    );
  }

  /** The project that builds a file, and the sources of that program. */
  private readonly programOf = memoize(async (file) => {
    const owner = await findOwner(file, this.root);
    if (!owner && isSourceFile(file)) {
      const projectFiles = (await this.listing(this.root)).filter(
        (other) => path.basename(other) === PROJECT_FILE_NAME,
      );
      for (const folder of projectFiles.map((projectFile) => path.dirname(projectFile))) {
        const sources = await this.sourcesIn(folder, file);
        if (sources.includes(file)) return { folder, sources };
      }
    }
    if (!owner && !isInside(this.root, file))
      return { folder: this.root, sources: await this.sourcesIn(this.root, file) };
    const folder = owner ?? path.dirname(file);
    return { folder, sources: await this.sourcesIn(folder, file) };
  });

  private graphFor(settings: Settings): IncludeGraph {
    const { includeDirs, sourceEncoding } = settings;
    const key = hashOf([includeDirs, sourceEncoding, replacerInputs(settings)]);
    const graph =
      this.graphs.get(key) ??
      new IncludeGraph(this.index, includeDirs, sourceEncoding, compatibilityReplacer(settings));
    this.graphs.set(key, graph);
    return graph;
  }

  private async compiledAlone(file: string, folder: string): Promise<FileContext> {
    const project = await this.projectIn(folder);
    const settings = await Promise.resolve()
      .then(() => project.settingsOf(file))
      .catch(() => project.settings);
    const isOwnHeader = !isSourceFile(file) && settings.compileAs === 'auto' && isInside(this.root, file);
    return {
      file,
      language: isOwnHeader || /\.cuh$/i.test(file) ? 'cuda' : languageOf(file, settings),
      settings,
      launches: project.launches,
      headers: project.headers,
      nodes: await this.graphFor(settings)
        .reachedFrom(file)
        .catch(() => []),
    };
  }

  /** Open files first, then the nearest. */
  private async likelyIncluders(header: string): Promise<string[]> {
    const distance = (file: string) => path.relative(header, file).split(path.sep).length;
    const others = isInside(this.root, header) ? await this.listing(this.root) : [];
    const sorted = [...this.drafts.keys(), ...others.toSorted((a, b) => distance(a) - distance(b))];
    return sorted.filter(isSourceFile).slice(0, MAX_INCLUDER_CANDIDATES);
  }

  readonly contextOf: (file: string) => Promise<FileContext> = memoize(async (file) => {
    const { folder, sources } = await this.programOf(file);
    if (sources.includes(file)) return this.compiledAlone(file, folder);
    // A header that CUDA and host files share is read as CUDA, which accepts both.
    const ofProgram = await Promise.all(sources.map((source) => this.compiledAlone(source, folder)));
    const includers = ofProgram.filter(({ nodes }) => filesOf(nodes).includes(file));
    const includer = includers.find(({ language }) => language === 'cuda') ?? includers[0];
    if (includer) return { ...includer, file };
    for (const source of isSourceFile(file) ? [] : await this.likelyIncluders(file)) {
      const context = await this.contextOf(source);
      if (filesOf(context.nodes).includes(file)) return { ...context, file };
    }
    return this.compiledAlone(file, folder);
  });

  /** The user's sources and headers in the program that a file is part of. */
  async programFiles(file: string): Promise<Set<string>> {
    const { nodes } = await this.contextOf(file);
    const source = nodes[0]?.source.file ?? file;
    const { folder, sources } = await this.programOf(source);
    const others = sources.includes(source) ? sources : [];
    const contexts = await Promise.all(others.map((other) => this.compiledAlone(other, folder)));
    return new Set([file, ...filesOf(nodes), ...contexts.flatMap((context) => filesOf(context.nodes))]);
  }

  /** Every source and header below the root, whichever program it is in. */
  async allFiles(): Promise<string[]> {
    return (await this.listing(this.root)).filter((file) => isSourceFile(file) || isHeaderFile(file));
  }

  /** As the editor has it, or else decoded from disk. Undefined if it cannot be read. */
  async textOf(file: string): Promise<string | undefined> {
    return this.drafts.get(file) ?? (await readTextFile(file).catch(() => undefined))?.text;
  }
}
