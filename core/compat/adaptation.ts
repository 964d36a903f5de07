import { installedPath, posixPath } from '../paths';
import type { IncludeNode } from '../source/include-graph';
import type { Source } from '../source/source-index';
import type { TextEdit } from '../source/tokens';
import type { Toolkit } from '../toolchain/toolkit';
import { SHIMS, type Shim } from './shims';
import { surveyOf } from './survey';

const nameOf = (macro: string) => macro.replace(/\(.*/, '');

const HINTS = new Map(
  SHIMS.map((shim) => [
    shim,
    shim.hint ??
      new RegExp(
        `\\b(${Object.keys(shim.macros ?? {})
          .map(nameOf)
          .join('|')})\\b`,
      ),
  ]),
);

const hintsFound = new WeakMap<Source, Set<Shim>>();

/** A header is asked about once for each source that includes it. */
function hintsIn(source: Source): Set<Shim> {
  const found = hintsFound.get(source) ?? new Set(SHIMS.filter((shim) => HINTS.get(shim)?.test(source.text)));
  hintsFound.set(source, found);
  return found;
}

/** What one shim does for one source and its headers. */
interface Use {
  shim: Shim;
  isNeeded: boolean;
  namesChangedType: boolean;
  macros: [string, string][];
  repairs: Map<Source, TextEdit[]>;
}

function useOf(shim: Shim, sources: Source[], platform: NodeJS.Platform): Use | undefined {
  const survey = (source: Source) => surveyOf(source, platform);
  const hinted = sources.filter((source) => hintsIn(source).has(shim));
  const uses = (word: string) => hinted.some((source) => survey(source).words.has(word));
  const defines = (name: string) => hinted.some((source) => survey(source).defined.has(name));
  if (shim.provides && defines(shim.provides)) return undefined;
  const macros = Object.entries(shim.macros ?? {}).filter(([macro]) => uses(nameOf(macro)) && !defines(nameOf(macro)));
  const repairs = new Map<Source, TextEdit[]>();
  const files = hinted.map((source) => survey(source).tokens);
  for (const source of hinted) {
    const { tokens } = survey(source);
    const edits = tokens.flatMap((_, at) => shim.repair?.(tokens, at, files) ?? []);
    if (edits.length > 0) repairs.set(source, edits);
  }
  const isNeeded = macros.length > 0 || repairs.size > 0 || (shim.isUsed?.(uses) ?? false);
  return { shim, isNeeded, namesChangedType: uses(shim.changesType ?? ''), macros, repairs };
}

function textOf({ shim: { header, condition }, macros }: Use): string {
  const file = header && posixPath(installedPath('native-kernels', 'compat', header));
  // A define among the project's properties comes first.
  const definitions = macros.map(([macro, body]) => `#ifndef ${nameOf(macro)}\n#define ${macro} ${body}\n#endif\n`);
  const guarded = condition ? [`#if ${condition}\n`, ...definitions, '#endif\n'] : definitions;
  return [file ? `#include "${file}"\n` : '', ...guarded].join('');
}

/** The shims that one source and its headers need with a toolkit, or on the CPU device, which is like the newest. */
export class Adaptation {
  private readonly uses: Use[];

  constructor(nodes: IncludeNode[], toolkit: Pick<Toolkit, 'version'> | undefined, platform = process.platform) {
    const version = toolkit ? parseInt(toolkit.version, 10) : Infinity;
    const sources = nodes.map(({ source }) => source);
    const isMissing = ({ removedIn = 0, isMicrosoft }: Shim) =>
      version >= removedIn && !(isMicrosoft && platform === 'win32');
    const hinted = new Set(sources.flatMap((source) => [...hintsIn(source)]));
    this.uses = SHIMS.filter((shim) => hinted.has(shim) && isMissing(shim)).flatMap(
      (shim) => useOf(shim, sources, platform) ?? [],
    );
  }

  private get needed(): Use[] {
    return this.uses.filter(({ isNeeded }) => isNeeded);
  }

  get titles(): string[] {
    return this.needed.flatMap(({ shim, macros }) => shim.title ?? macros.map(([macro]) => nameOf(macro)));
  }

  repairsOf(source: Source): TextEdit[] {
    return this.needed.flatMap(({ repairs }) => repairs.get(source) ?? []);
  }

  /** What the compiler reads before the source, given all the sources of its program. Empty for code of today. */
  prelude(program: Adaptation[]): string {
    const isInProgram = (shim: Shim) => program.some(({ needed }) => needed.some((use) => use.shim === shim));
    const included = this.uses.filter((use) => use.isNeeded || (use.namesChangedType && isInProgram(use.shim)));
    return included.map(textOf).join('');
  }

  get editorPrelude(): string {
    return this.prelude([]) + this.needed.map(({ shim }) => (shim.editorText ? `${shim.editorText}\n` : '')).join('');
  }
}
