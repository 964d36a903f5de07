/**
 * Works out which threads a condition can hold for, so that the CPU runtime can keep its breakpoint away from the
 * rest. gdb still tests the whole condition, so a filter may admit too many threads but never too few.
 */
import type { Breakpoint } from '../../protocol/debug';
import { allDeclarations, readDeclarations, runsOnHost, type Declaration } from '../source/declarations';
import { endsOperand, holds, indexesIn, isAssignment, isMember, textAt, textsIn } from '../source/token-ranges';
import { closerOf, inside, topLevel, touchesNext, type Range } from '../source/token-ranges';
import { lineFinder, tokenize, type Token } from '../source/tokens';

/** Along x, y and z: threadIdx, then blockIdx, then the place in the whole grid. As the runtime's `Filter`. */
export type ThreadFilter = [low: number, high: number][];

const HIGHEST = 2 ** 32 - 1;
const AXES = ['x', 'y', 'z'];

/** The ways to write each of a filter's nine quantities, without spaces. */
const SPELLINGS = [
  ...['threadIdx', 'blockIdx'].flatMap((index) => AXES.map((axis) => [`${index}.${axis}`])),
  ...AXES.map((axis) =>
    [`blockIdx.${axis}*blockDim.${axis}`, `blockDim.${axis}*blockIdx.${axis}`]
      .flatMap((product) => [product, `(${product})`])
      .flatMap((start) => [`${start}+threadIdx.${axis}`, `threadIdx.${axis}+${start}`]),
  ),
];

const quantityOf = (text: string) => SPELLINGS.findIndex((spellings) => spellings.includes(text));

/** The condition, and the breakpoint's own thread, as one expression. */
export function wholeCondition({ condition, only }: Pick<Breakpoint, 'condition' | 'only'>): string {
  const tests = only ? [...only.thread, ...only.block].map((value, at) => `${SPELLINGS[at]?.[0]} == ${value}`) : [];
  if (condition.trim()) tests.push(only ? `(${condition})` : condition);
  return tests.join(' && ');
}

/** The parts that must all be true, without spaces. */
function conjuncts(tokens: Token[], range: Range): string[] {
  if (textAt(tokens, range.first) === '(' && closerOf(tokens, range.first) === range.last)
    return conjuncts(tokens, inside(range));
  const outer = [...topLevel(tokens, range)];
  if (outer.some((at) => /^[|?,]$/.test(textAt(tokens, at)) || isAssignment(tokens, at))) return [];
  const and = outer.find((at) => textAt(tokens, at) + textAt(tokens, at + 1) === '&&' && touchesNext(tokens, at));
  if (and === undefined) return [textsIn(tokens, range).join('')];
  return [...conjuncts(tokens, { ...range, last: and - 1 }), ...conjuncts(tokens, { ...range, first: and + 2 })];
}

const WIDE_INTEGER = /^(int|unsigned|long|size_t|auto|uint|u?int(32|64)_t)$/;
const TAKES_COPIES = /^(|if|while|switch|return|printf|min|max|float|double|int|(make|tex|surf)\w+)$/;

/** A source file, for the variables in its device code that only name a thread's place. */
export class DeviceSource {
  private readonly tokens: Token[];
  private readonly functions: Declaration[];
  private readonly lineOf: (offset: number) => number;

  constructor(text: string) {
    this.tokens = tokenize(text).filter(({ kind }) => kind !== 'directive');
    this.lineOf = lineFinder(text);
    const declarations = Array.from(allDeclarations(readDeclarations(this.tokens)), ([declaration]) => declaration);
    this.functions = declarations.filter(({ kind }) => kind === 'function');
  }

  /** The function around a line, if only kernels run it. */
  deviceFunctionAt(line: number): Declaration | undefined {
    const lineAt = (index: number) => this.lineOf(this.tokens[index]?.offset ?? 0);
    return this.functions.find(
      (own) => !runsOnHost(own) && holds({ first: lineAt(own.first), last: lineAt(own.last) }, line),
    );
  }

  /** The value of `int name = value;`, without spaces, if nothing else in the function can change it. */
  fixedValue(name: string, line: number): string | undefined {
    const { tokens } = this;
    const scope = this.deviceFunctionAt(line);
    const uses = [...(scope ? indexesIn(scope) : [])].filter((at) => textAt(tokens, at) === name);
    const [declared, ...others] = uses.filter((at) => !isMember(tokens, at));
    if (!scope || declared === undefined || others.some((at) => this.mayChange(at))) return undefined;
    const type = textsIn(tokens, { first: declared - 2, last: declared - 1 });
    if (!WIDE_INTEGER.test(type[1] ?? '') || /^(short|static|__shared__)$/.test(type[0] ?? '')) return undefined;
    return /^=([^;,]*)[;,]/.exec(textsIn(tokens, { first: declared + 1, last: scope.last }).join(''))?.[1];
  }

  private mayChange(at: number): boolean {
    const { tokens } = this;
    const before = textsIn(tokens, { first: at - 4, last: at - 1 }).join(' ');
    const after = textsIn(tokens, { first: at + 1, last: at + 3 }).join('');
    const isDeclaredAgain = tokens[at - 1]?.kind === 'word' && endsOperand(tokens, at - 1);
    const isReferredTo = /& \w+ [=({]$/.test(before) || (before.endsWith('&') && !/(&|[\w)\]]) &$/.test(before));
    const isWritten = /^\)*(\+\+|--|([-+*/%&|^]|<<|>>)?=(?!=))/.test(after) || /(\+ \+|- -)$/.test(before);
    if (isDeclaredAgain || isReferredTo || isWritten || /[*)] &$/.test(before)) return true;
    return /[(,]$/.test(before) && /^[,)]/.test(after) && !this.isPassedByValue(at);
  }

  private isPassedByValue(argument: number): boolean {
    const { tokens } = this;
    let open = argument;
    while (open > 0 && !(textAt(tokens, open) === '(' && closerOf(tokens, open) > argument)) open--;
    const callee = endsOperand(tokens, open - 1) || textAt(tokens, open - 1) === '>' ? textAt(tokens, open - 1) : '';
    const overloads = this.functions.filter(({ name }) => name === callee);
    if (overloads.length === 0) return TAKES_COPIES.test(callee);
    return overloads.every(({ parameters }) => parameters && !textsIn(tokens, parameters).includes('&'));
  }
}

const MIRRORED: Record<string, string> = { '==': '==', '<': '>', '>': '<', '<=': '>=', '>=': '<=' };

/** Undefined if the condition could hold for any thread. `valueOf` gives what a variable stands for. */
export function threadFilter(
  condition: string,
  valueOf: (name: string) => string | undefined,
): ThreadFilter | undefined {
  const tokens = tokenize(condition);
  const filter: ThreadFilter = SPELLINGS.map(() => [0, HIGHEST]);
  for (const test of conjuncts(tokens, { first: 0, last: tokens.length - 1 })) {
    const [, left = '', written = '', right = ''] = /^([^<>=!]+)(==|[<>]=?)([^<>=!]+)$/.exec(test) ?? [];
    const [subject, relation, number] = /^\d+$/.test(left) ? [right, MIRRORED[written], left] : [left, written, right];
    const range = filter[quantityOf(/^\w+$/.test(subject) ? (valueOf(subject) ?? '') : subject)];
    // A leading zero means octal.
    if (!range || !/^(0|[1-9]\d{0,8})$/.test(number)) continue;
    if (!relation?.startsWith('<')) range[0] = Math.max(range[0], Number(number) + Number(relation === '>'));
    if (!relation?.startsWith('>'))
      range[1] = Math.min(range[1], Math.max(0, Number(number) - Number(relation === '<')));
  }
  return filter.some(([low, high]) => low > 0 || high < HIGHEST) ? filter : undefined;
}
