/**
 * Works out which threads a condition can hold for, so that the CPU runtime can keep its breakpoint away from the
 * rest. gdb still tests the whole condition, so a filter may admit too many threads but never too few.
 */
import type { Breakpoint } from '../../protocol/debug';
import {
  closerOf,
  inside,
  isAssignment,
  textAt,
  textsIn,
  topLevel,
  touchesNext,
  type Range,
} from '../source/token-ranges';
import { tokenize, type Token } from '../source/tokens';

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
