/**
 * `#include MACRO` cannot be edited to name a header's copy. So a folder that the compiler searches first gets a file
 * that includes the copy, under each name that would have found the original.
 */
import path from 'node:path';
import { isHeaderFile } from '../../protocol/file-kinds';
import type { Settings } from '../../protocol/properties';
import { hashOf } from '../fingerprint';
import { isInside, posixPath } from '../paths';
import type { IncludeGraph, IncludeNode } from '../source/include-graph';
import type { SourceIndex } from '../source/source-index';
import { mentionedHeaders } from './header-lookups';
import type { Forwarder } from './step';

export class ComputedIncludes {
  /** The files that have one. */
  private readonly includers: string[];
  private readonly mentioned: string[];

  constructor(
    nodes: IncludeNode[],
    private readonly settings: Settings,
    private readonly index: SourceIndex,
  ) {
    const sources = nodes.map(({ source }) => source);
    this.includers = sources.filter(({ outline }) => outline.hasComputedInclude).map(({ file }) => file);
    this.mentioned = this.includers.length > 0 ? mentionedHeaders(sources, settings).filter(isHeaderFile) : [];
  }

  /** The headers that macros name, with all that they include. */
  async reached(graph: IncludeGraph): Promise<IncludeNode[]> {
    const folders = [...this.includers.map((file) => path.dirname(file)), ...this.settings.includeDirs];
    const headers = this.mentioned.flatMap((name) => this.find(name, folders) ?? []);
    // A header that cannot be read may never be included.
    return (await Promise.all(headers.map((header) => graph.reachedFrom(header).catch(() => [])))).flat();
  }

  /** A file that is read in place looks beside itself first, so these must be copied too. */
  includersBeside(copied: Set<string>): string[] {
    return this.includers.filter((file) => this.namesOf(copied, [path.dirname(file)]).length > 0);
  }

  /** `copyOf` gives a copy's path in the work folder. */
  forwarders(copied: Set<string>, quoteDirs: string[], copyOf: (original: string) => string) {
    const { includeDirs } = this.settings;
    const texts: Record<string, string> = {};
    const originals = new Map<string, string>();
    const forwarders = (this.includers.length > 0 ? [true, false] : []).flatMap((isQuoted): Forwarder[] => {
      const names = this.namesOf(copied, isQuoted ? [...quoteDirs, ...includeDirs] : includeDirs);
      if (names.length === 0) return [];
      const copies = names.map(([name, original]) => [name, copyOf(original), original] as const);
      // Deep enough that no `..` leads out of it.
      const depth = Math.max(...names.map(([name]) => name.split('..').length - 1));
      const folder = `staged/forwarded-${hashOf([isQuoted, copies], 10)}${'/_'.repeat(depth)}`;
      texts[`${folder}/.keep`] = '';
      for (const [name, copy, original] of copies) {
        const file = path.posix.join(folder, name);
        originals.set(file, original);
        texts[file] = `#include "${path.posix.relative(path.posix.dirname(file), copy)}"\n`;
      }
      return [{ folder, isQuoted }];
    });
    return { forwarders, texts, originals };
  }

  private find(name: string, folders: string[]): string | undefined {
    return folders.map((folder) => path.resolve(folder, name)).find((file) => this.index.has(file));
  }

  /** The names for which a search of the folders ends at one of the files, each with that file. */
  private namesOf(files: Set<string>, folders: string[]): [name: string, file: string][] {
    const below = folders.flatMap((folder) =>
      [...files].filter((file) => isInside(folder, file)).map((file) => posixPath(path.relative(folder, file))),
    );
    return [...new Set([...below, ...this.mentioned])].flatMap((name) => {
      const file = /^[^"\\\p{Cc}]+$/u.test(name) && !path.isAbsolute(name) && this.find(name, folders);
      return file && files.has(file) ? [[name, file]] : [];
    });
  }
}
