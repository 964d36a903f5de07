/**
 * Gives compilers copies that they can read: UTF-8, under plain names, with includes that lead to the right file.
 * A `#line` directive keeps the original's name in messages, `__FILE__` and debug information.
 */
import path from 'node:path';
import { t } from '../../protocol/i18n';
import type { Settings } from '../../protocol/properties';
import { Adaptation } from '../compat/adaptation';
import { surveyOf } from '../compat/survey';
import { hashOf } from '../fingerprint';
import { posixPath } from '../paths';
import type { Environment } from '../process/run-tool';
import { IncludeGraph, type Edge, type IncludeNode } from '../source/include-graph';
import type { Source, SourceIndex } from '../source/source-index';
import { applyEdits, type TextEdit } from '../source/tokens';
import type { Toolkit } from '../toolchain/toolkit';
import { compatibilityReplacer, replacerInputs } from './compatibility';
import { ComputedIncludes } from './computed-includes';
import { furtherHeaders } from './header-lookups';
import type { Unit } from './step';
import type { WorkFiles } from './work-folder';

/** nvcc copies file names into PTX and dependency lists without escaping them. */
const isNameable = (file: string) => !(process.platform === 'win32' ? /["\p{Cc}]/u : /["\\\p{Cc}]/u).test(file);
/** A file name that is safe in any shell, and differs for each `identity`. */
export function plainName(file: string, identity: unknown): string {
  const { name, ext } = path.parse(file);
  return `${name.slice(0, 40)}-${hashOf(identity, 10)}${ext}`.replace(/^-|[^\w.-]/g, '_');
}

/** A header is copied only if it has to change, or includes one that is copied. The rest are read in place. */
export function filesToCopy(nodes: IncludeNode[], adaptation: Adaptation, also: string[] = []): Set<string> {
  const needsChange = ({ source, edges }: IncludeNode) =>
    source.differsFromDisk ||
    adaptation.repairsOf(source).length > 0 ||
    !isNameable(source.file) ||
    edges.some(({ found }) => /repaired|replaced/.test(found));
  const copied = new Set([...nodes.filter(needsChange).map(({ source }) => source.file), ...also]);
  for (const file of copied) {
    for (const { source, edges } of nodes) if (edges.some(({ target }) => target === file)) copied.add(source.file);
  }
  return copied;
}

/** An include under `#ifdef _WIN32` is replaced too, to no effect. */
const isCompiled = (source: Source, { include }: Edge, platform: NodeJS.Platform) =>
  surveyOf(source, platform).tokens.some(
    ({ offset, text }) => offset < include.offset && include.offset < offset + text.length,
  );

export class Staging {
  private readonly copies: WorkFiles = { texts: {}, links: {} };
  /** By the copy of each source that is compiled. */
  private readonly adaptations = new Map<string, Adaptation>();
  /** Paths in the work folder, and the user's files that they stand for. */
  private readonly aliases = new Map<string, string>();
  private readonly graphs = new Map<string, IncludeGraph>();
  private readonly standIns = new Set<string>();

  constructor(
    private readonly index: SourceIndex,
    private readonly workDir: string,
    /** The one that compiles, if any does. */
    private readonly toolkit?: Toolkit,
    private readonly environment: Environment = {},
    private readonly platform = process.platform,
  ) {}

  /** Read this once every source is staged: what one of them needs can change what another gets. */
  get files(): WorkFiles {
    const texts = { ...this.copies.texts };
    const program = [...this.adaptations.values()];
    for (const [copy, adaptation] of this.adaptations) {
      const prelude = adaptation.prelude(program);
      if (!prelude) continue;
      const name = plainName('prelude.h', prelude);
      texts[`staged/${name}`] = prelude;
      texts[copy] = `#include "${name}"\n${texts[copy]}`;
    }
    return { ...this.copies, texts };
  }

  /** One line for the build log, if anything old was put back. */
  get notes(): string[] {
    const headers = [...this.standIns].map((file) => path.basename(file));
    const names = [...new Set([...headers, ...[...this.adaptations.values()].flatMap(({ titles }) => titles)])];
    return names.length > 0 ? [t`For old code, Warpbench supplies: ${names.sort().join(', ')}.`] : [];
  }

  async stage(
    file: string,
    settings: Settings,
  ): Promise<Omit<Unit, 'source' | 'label' | 'id' | 'language' | 'settings'>> {
    const search = hashOf([settings.includeDirs, settings.sourceEncoding, replacerInputs(settings)]);
    const graph =
      this.graphs.get(search) ??
      new IncludeGraph(
        this.index,
        settings.includeDirs,
        settings.sourceEncoding,
        compatibilityReplacer(settings, (header) => this.index.has(header), this.platform),
      );
    this.graphs.set(search, graph);
    const included = await graph.reachedFrom(file);
    const computed = new ComputedIncludes(included, settings, this.index);
    const nodes = [...new Set([...included, ...(await computed.reached(graph))])];
    const adaptation = new Adaptation(nodes, this.toolkit, this.platform);
    const changed = filesToCopy(nodes, adaptation);
    const forced = computed.includersBeside(changed).filter((other) => other !== file && !changed.has(other));
    const copied = forced.length > 0 ? filesToCopy(nodes, adaptation, forced) : changed;
    const nameOf = (original: string) => plainName(original, [original, search, ...forced]);
    const pathOf = ({ target, found }: Edge) =>
      copied.has(target) ? nameOf(target) : found === 'searched' ? undefined : posixPath(target);
    this.adaptations.set(`staged/${nameOf(file)}`, adaptation);
    const staged = nodes.filter(({ source }) => source.file === file || copied.has(source.file));
    for (const node of staged) {
      const copy = `staged/${nameOf(node.source.file)}`;
      this.copies.texts[copy] ??= this.copyOf(node, pathOf, adaptation.repairsOf(node.source));
      for (const edge of node.edges) {
        if (edge.found === 'replaced' && isCompiled(node.source, edge, this.platform)) this.standIns.add(edge.target);
      }
      // GNU ld can pair a line of the original with the name of the copy, and nvcc quotes it in its summary.
      this.aliases.set(path.join(this.workDir, copy), node.source.file).set(`"${copy}"`, `"${node.source.file}"`);
    }
    const searching = staged.filter(({ source }) => source.outline.hasComputedInclude);
    const quoteDirs = [...new Set(searching.map(({ source }) => path.dirname(source.file)))];
    const { forwarders, texts, originals } = computed.forwarders(copied, quoteDirs, (own) => `staged/${nameOf(own)}`);
    Object.assign(this.copies.texts, texts);
    for (const [forwarder, original] of originals) this.aliases.set(`${forwarder}:`, `${original}:`);
    const sources = nodes.map(({ source }) => source);
    return {
      staged: `staged/${nameOf(file)}`,
      reached: sources.map((source) => source.file),
      alsoFound: await furtherHeaders(sources, settings, this.environment, this.index),
      outsideIncludes: nodes.flatMap(({ source, edges }) =>
        source.outline.includes.filter((own) => !edges.some(({ include }) => include === own)).map(({ name }) => name),
      ),
      testsArchitecture: nodes.some(
        ({ source: { outline } }) => outline.architectureTestLine !== undefined || outline.hasComputedInclude,
      ),
      quoteDirs: quoteDirs.map((folder) => this.nameable(folder)),
      forwarders,
    };
  }

  /** Puts the real paths back into a tool's output. */
  restorePaths(log: string): string {
    if (!/(staged|aliases|temporary)[\\/]/.test(log)) return log;
    // An object from the cache names the work folder that it was compiled in.
    const root = path.dirname(this.workDir) + path.sep;
    const [first = '', ...rest] = log.split(root);
    const own = rest.map((part) => part.replace(/^[\w.-]+(?=\/(staged|temporary)\/)/, path.basename(this.workDir)));
    return [...this.aliases].reduce(
      (text, [alias, original]) => text.split(alias).join(original),
      [first, ...own].join(root),
    );
  }

  private copyOf(
    { source, edges }: IncludeNode,
    pathOf: (edge: Edge) => string | undefined,
    repairs: TextEdit[],
  ): string {
    const edits = edges.flatMap((edge) => {
      const target = pathOf(edge);
      return target === undefined ? [] : [{ ...edge.include, insert: `"${target}"` }];
    });
    return `#line 1 "${posixPath(this.nameable(source.file))}"\n${applyEdits(source.text, [...edits, ...repairs])}\n`;
  }

  private nameable(original: string): string {
    if (isNameable(original)) return original;
    const link = `aliases/${plainName(original, original)}`;
    this.copies.links[link] = original;
    this.aliases.set(path.join(this.workDir, link), original);
    return path.join(this.workDir, link);
  }
}
