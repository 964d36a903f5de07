/** What the text of a source file or an expression says, and gdb does not. */
import { allDeclarations, readDeclarations, runsOnHost, type Declaration } from '../source/declarations';
import { closerOf, endsOperand, holds, indexesIn, isAssignment, isMember } from '../source/token-ranges';
import { textAt, textsIn, topLevel, touchesNext, type Range } from '../source/token-ranges';
import { lineFinder, tokenize, type Token } from '../source/tokens';

/** gdb would carry out the `=` of a mistyped `i == 3`, in every thread. */
export function changesValues(expression: string): boolean {
  const tokens = tokenize(expression);
  const isStep = (at: number) =>
    /^(\+\+|--)$/.test(textAt(tokens, at) + textAt(tokens, at + 1)) && touchesNext(tokens, at);
  return tokens.some((_, at) => isAssignment(tokens, at) || isStep(at));
}

const NEVER_DECLARED = /^(this|threadIdx|blockIdx|blockDim|gridDim)$/;
const WIDE_INTEGER = /^(int|unsigned|long|size_t|auto|uint|u?int(32|64)_t)$/;
const TAKES_COPIES = /^(|if|while|switch|return|printf|min|max|float|double|int|(make|tex|surf)\w+)$/;

export class SourceFacts {
  private readonly tokens: Token[];
  private readonly functions: Declaration[];
  private readonly lineOf: (offset: number) => number;

  constructor(text: string) {
    this.tokens = tokenize(text).filter(({ kind }) => kind !== 'directive');
    this.lineOf = lineFinder(text);
    const declarations = Array.from(allDeclarations(readDeclarations(this.tokens)), ([declaration]) => declaration);
    this.functions = declarations.filter(({ kind }) => kind === 'function');
  }

  functionAt(line: number): Declaration | undefined {
    return this.functions.find((own) => holds({ first: this.lineAt(own.first), last: this.lineAt(own.last) }, line));
  }

  /** The function around a line, if only kernels run it. */
  deviceFunctionAt(line: number): Declaration | undefined {
    const found = this.functionAt(line);
    return found && !runsOnHost(found) ? found : undefined;
  }

  /** Whether a local's declaration is still to come. Until then its memory holds what an earlier call or thread left. */
  isUnset(name: string, line: number): boolean {
    const { tokens } = this;
    const scope = this.functionAt(line);
    const at = scope?.body && !NEVER_DECLARED.test(name) ? this.declarationOf(name, line, scope) : undefined;
    if (!scope?.body || at === undefined || at < scope.body.first || this.lineAt(at) < line) return false;
    const leading = this.lineUpTo(at);
    if (leading.some((text) => /^(static|extern|constexpr|__shared__|return)$/.test(text))) return false;
    if (!/^[\w*&>,]/.test(textAt(tokens, at - 1)) || !/^[=;,[({]$/.test(textAt(tokens, at + 1))) return false;
    if (this.lineAt(at) > line) return true;
    // The program can be partway through a line that does more than declare it.
    const rest = [...topLevel(tokens, { first: at, last: scope.last })];
    const end = rest.find((own) => /^[;,)]$/.test(textAt(tokens, own))) ?? at;
    return textAt(tokens, end) === ';' && this.lineAt(end + 1) > line && !leading.includes('for');
  }

  /** The value of `int name = value;`, without spaces, if nothing else in the function can change it. */
  fixedValue(name: string, line: number): string | undefined {
    const { tokens } = this;
    const scope = this.deviceFunctionAt(line);
    const [declared, ...others] = scope ? this.usesOf(name, scope) : [];
    if (!scope || declared === undefined || others.some((at) => this.mayChange(at))) return undefined;
    const type = textsIn(tokens, { first: declared - 2, last: declared - 1 });
    if (!WIDE_INTEGER.test(type[1] ?? '') || /^(short|static|__shared__)$/.test(type[0] ?? '')) return undefined;
    return /^=([^;,]*)[;,]/.exec(textsIn(tokens, { first: declared + 1, last: scope.last }).join(''))?.[1];
  }

  /** The name's first use, unless a block that is open at the line declares it again. */
  private declarationOf(name: string, line: number, scope: Range): number | undefined {
    const { tokens } = this;
    const [first, ...others] = this.usesOf(name, scope);
    const isInOpenBlock = (at: number) => {
      const { first: open, last: close } = this.groupAround(at);
      return textAt(tokens, open) === '{' && this.lineAt(open) < line && line < this.lineAt(close);
    };
    return others.findLast((at) => this.followsType(at) && isInOpenBlock(at)) ?? first;
  }

  private usesOf(name: string, scope: Range): number[] {
    return [...indexesIn(scope)].filter((at) => textAt(this.tokens, at) === name && !isMember(this.tokens, at));
  }

  private followsType(at: number): boolean {
    return this.tokens[at - 1]?.kind === 'word' && endsOperand(this.tokens, at - 1);
  }

  private groupAround(at: number, opening = /^[({[]$/): Range {
    const { tokens } = this;
    let first = at;
    while (first > 0 && !(opening.test(textAt(tokens, first)) && closerOf(tokens, first) > at)) first--;
    return { first, last: closerOf(tokens, first) };
  }

  private lineUpTo(last: number): string[] {
    let first = last;
    while (first > 0 && this.lineAt(first - 1) === this.lineAt(last)) first--;
    return textsIn(this.tokens, { first, last });
  }

  private lineAt(index: number): number {
    return this.lineOf(this.tokens[index]?.offset ?? 0);
  }

  private mayChange(at: number): boolean {
    const { tokens } = this;
    const before = textsIn(tokens, { first: at - 4, last: at - 1 }).join(' ');
    const after = textsIn(tokens, { first: at + 1, last: at + 3 }).join('');
    const isReferredTo = /& \w+ [=({]$/.test(before) || (before.endsWith('&') && !/(&|[\w)\]]) &$/.test(before));
    const isWritten = /^\)*(\+\+|--|([-+*/%&|^]|<<|>>)?=(?!=))/.test(after) || /(\+ \+|- -)$/.test(before);
    if (this.followsType(at) || isReferredTo || isWritten || /[*)] &$/.test(before)) return true;
    return /[(,]$/.test(before) && /^[,)]/.test(after) && !this.isPassedByValue(at);
  }

  private isPassedByValue(argument: number): boolean {
    const { tokens } = this;
    const open = this.groupAround(argument, /^\($/).first;
    const callee = endsOperand(tokens, open - 1) || textAt(tokens, open - 1) === '>' ? textAt(tokens, open - 1) : '';
    const overloads = this.functions.filter(({ name }) => name === callee);
    if (overloads.length === 0) return TAKES_COPIES.test(callee);
    return overloads.every(({ parameters }) => parameters && !textsIn(tokens, parameters).includes('&'));
  }
}
