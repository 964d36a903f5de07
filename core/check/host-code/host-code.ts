/** The user's part of a preprocessed file, as the host compiler sees it, divided into functions. */
import { allDeclarations, readDeclarations } from '../../source/declarations';
import type { PlacedToken } from '../../source/preprocessed';
import { readStatements, type Statement } from '../../source/statements';
import { closerOf, holds, indexesIn, textAt, textsIn, type Range } from '../../source/token-ranges';

/** From the start of its declaration to its closing brace. */
export interface HostFunction extends Range {
  name: string;
  /** Its opening brace. */
  open: number;
}

const MAX_ALIAS_DEPTH = 4;

/** Asks a question once for each token. A function with hundreds of launches raises the same ones again and again. */
export function remembered<Answer>(ask: (code: HostCode, index: number) => Answer): typeof ask {
  const answers = new WeakMap<HostCode, Map<number, Answer>>();
  return (code, index) => {
    const known = answers.get(code) ?? new Map<number, Answer>();
    if (!known.has(index)) answers.set(code, known.set(index, ask(code, index)));
    return known.get(index) as Answer;
  };
}

export class HostCode {
  readonly functions: HostFunction[] = [];
  /** The bodies of structs and classes. */
  readonly classes: Range[] = [];
  private readonly words = new Map<string, number[]>();
  private readonly aliases = new Map<string, string[] | undefined>();
  private readonly owners: (HostFunction | undefined)[] = [];
  private readonly bodies = new Map<number, Statement[]>();

  constructor(
    readonly tokens: PlacedToken[],
    /** No other file can change this one's globals. */
    readonly isWholeProgram = false,
  ) {
    for (const [index, { kind, text }] of tokens.entries()) {
      if (kind === 'word' && !this.words.get(text)?.push(index)) this.words.set(text, [index]);
    }
    for (const [{ kind, name, first, last, body }] of allDeclarations(readDeclarations(tokens))) {
      if (kind === 'function' && body) this.functions.push({ name, first, last, open: body.first });
      else if (kind === 'class' && body) this.classes.push(body);
    }
    for (const found of this.functions) for (const index of indexesIn(found)) this.owners[index] = found;
  }

  text(index: number): string {
    return textAt(this.tokens, index);
  }

  occurrences(word: string): readonly number[] {
    return this.words.get(word) ?? [];
  }

  functionAt(index: number): HostFunction | undefined {
    return this.owners[index];
  }

  /** Preprocessing leaves `__global__` as it is for the CPU device, and makes it an attribute for nvcc. */
  runsOnDevice(index: number): boolean {
    const owner = this.functionAt(index);
    const header = owner ? textsIn(this.tokens, { first: owner.first, last: owner.open }) : [];
    return header.slice(0, header.indexOf(owner?.name ?? '')).some((word) => /^_*(global|device)_*$/.test(word));
  }

  /** Whether the token is the name in `using scope::name;`. */
  isImported(index: number): boolean {
    if (this.text(index - 1) !== '::' || !/^[;,]$/.test(this.text(index + 1))) return false;
    const before = this.restOfStatement(index - 1, -1);
    return before.includes('using') && !before.includes('=');
  }

  /** The words of a type, with the program's own name for it replaced by what that stands for. */
  plainType(words: string[], depth = 0): string[] {
    return words.flatMap((word) => {
      const meaning = depth < MAX_ALIAS_DEPTH ? this.aliasOf(word) : undefined;
      return meaning ? this.plainType(meaning, depth + 1) : [word];
    });
  }

  /** Only a name with one meaning in the whole file is trusted. */
  private aliasOf(name: string): string[] | undefined {
    if (this.aliases.has(name)) return this.aliases.get(name);
    const [meaning, ...others] = this.occurrences(name).flatMap((at) => {
      if (/^(typename|class|struct)$/.test(this.text(at - 1)) || this.isImported(at)) return [undefined];
      if (this.text(at - 1) === 'using' && this.text(at + 1) === '=') return [this.restOfStatement(at + 2, 1)];
      const [keyword, ...type] = this.text(at + 1) === ';' ? this.restOfStatement(at - 1, -1).reverse() : [];
      return keyword === 'typedef' ? [type] : [];
    });
    this.aliases.set(name, others.length === 0 ? meaning : undefined);
    return this.aliases.get(name);
  }

  private restOfStatement(from: number, step: 1 | -1): string[] {
    const words = [];
    for (let at = from; !/^[;{}]?$/.test(this.text(at)); at += step) words.push(this.text(at));
    return words;
  }

  /** The statements that hold a token, outermost first, each with those beside it. */
  pathTo(index: number): { statement: Statement; siblings: Statement[] }[] {
    const path = [];
    for (let siblings = this.statementsIn(this.functionAt(index)?.open); ;) {
      const statement = siblings.find((candidate) => holds(candidate, index));
      if (!statement) return path;
      path.push({ statement, siblings });
      // A lambda's body and a try block are inside what looks like a simple statement.
      const isAround = (at: number) => this.text(at) === '{' && closerOf(this.tokens, at) > index;
      const brace = () => [...indexesIn({ first: statement.first, last: index })].find(isAround);
      siblings = statement.kind === 'simple' ? this.statementsIn(brace()) : statement.children;
    }
  }

  private statementsIn(open: number | undefined): Statement[] {
    if (open === undefined) return [];
    const { tokens, bodies } = this;
    const statements =
      bodies.get(open) ?? readStatements(tokens, { first: open + 1, last: closerOf(tokens, open) - 1 });
    bodies.set(open, statements);
    return statements;
  }
}
