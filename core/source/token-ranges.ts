/** Small questions about runs of tokens. */
import { isOpener, matchingBracket, type Token } from './tokens';

/** Token indexes, both included. */
export interface Range {
  first: number;
  last: number;
}

export const textAt = (tokens: Token[], index: number): string => tokens[index]?.text ?? '';

export const textsIn = (tokens: Token[], { first, last }: Range): string[] =>
  tokens.slice(first, last + 1).map(({ text }) => text);

export const inside = ({ first, last }: Range): Range => ({ first: first + 1, last: last - 1 });

export const holds = ({ first, last }: Range, index: number): boolean => index >= first && index <= last;

export function* indexesIn({ first, last }: Range): Generator<number> {
  for (let at = first; at <= last; at++) yield at;
}

/** The bracket that closes the one at `index`. An unclosed one takes the rest, and the compiler reports it. */
export const closerOf = (tokens: Token[], index: number): number => matchingBracket(tokens, index) ?? tokens.length - 1;

/** The indexes of a range that are in no brackets. An opening bracket is given, and stands for its whole group. */
export function* topLevel(tokens: Token[], { first, last }: Range): Generator<number> {
  for (let at = first; at <= last; at++) {
    yield at;
    if (isOpener(tokens[at])) at = closerOf(tokens, at);
  }
}

export function findTopLevel(tokens: Token[], range: Range, text: string): number | undefined {
  for (const at of topLevel(tokens, range)) if (textAt(tokens, at) === text) return at;
  return undefined;
}

/** Whether the token at `index` and the next are parts of one operator. */
export const touchesNext = (tokens: Token[], index: number): boolean =>
  tokens[index + 1]?.offset === (tokens[index]?.offset ?? NaN) + textAt(tokens, index).length;

const mayOpenAngle = (tokens: Token[], at: number) =>
  tokens[at - 1]?.kind === 'word' && !/^[<=]$/.test(textAt(tokens, at + 1));

/** The `<` tokens that are known to stay open, so that a long list of comparisons is gone through once. */
const neverClosed = new WeakMap<Token[], Set<number>>();

/** The `>` that ends template arguments, if the `<` at `open` can begin any. */
export function closingAngle(tokens: Token[], open: number, last = tokens.length - 1): number | undefined {
  if (!mayOpenAngle(tokens, open) || neverClosed.get(tokens)?.has(open)) return undefined;
  const isTemplate = (at: number) => textAt(tokens, at - 1) === 'template';
  const opens: number[] = [];
  let endsAtValue = false;
  for (const at of topLevel(tokens, { first: open, last: tokens.length - 1 })) {
    const text = textAt(tokens, at);
    // In `int a = x < y, b = x > y` the `=` shows that these are comparisons. Only a template's parameters have one.
    endsAtValue = isAssignment(tokens, at) && !isTemplate(open);
    if (endsAtValue || /^[;)\]}]$/.test(text)) break;
    if (text === '<' && mayOpenAngle(tokens, at)) opens.push(at);
    else if (text === '>' && opens.pop() === open) return at <= last ? at : undefined;
  }
  const known = neverClosed.get(tokens) ?? new Set<number>();
  for (const at of opens) if (!(endsAtValue && isTemplate(at))) known.add(at);
  neverClosed.set(tokens, known);
  return undefined;
}

/** Like `topLevel` for a declaration, where `<` also stands for a group. */
export function* declarationLevel(tokens: Token[], { first, last }: Range): Generator<number> {
  for (let at = first; at <= last; at++) {
    yield at;
    if (isOpener(tokens[at])) at = closerOf(tokens, at);
    else if (textAt(tokens, at) === '<') at = closingAngle(tokens, at, last) ?? at;
  }
}

/** The parts between the commas that are among the tokens of `level`, empty ones too. */
export function partsAt(tokens: Token[], range: Range, level: Iterable<number>): Range[] {
  const commas = [...level].filter((at) => textAt(tokens, at) === ',');
  return [range.first - 1, ...commas].map((comma, index) => ({
    first: comma + 1,
    last: (commas[index] ?? range.last + 1) - 1,
  }));
}

export function splitAtCommas(tokens: Token[], range: Range): Range[] {
  return partsAt(tokens, range, declarationLevel(tokens, range)).filter(({ first, last }) => first <= last);
}

/** Whether the token is the `=` of an assignment, plain or compound, and not part of a comparison. */
export function isAssignment(tokens: Token[], index: number): boolean {
  if (textAt(tokens, index) !== '=' || (textAt(tokens, index + 1) === '=' && touchesNext(tokens, index))) return false;
  const before = touchesNext(tokens, index - 1) ? textAt(tokens, index - 1) : '';
  return /^[<>]$/.test(before) ? textAt(tokens, index - 2) === before : !/^[=!]$/.test(before);
}

/** Whether an operand ends at `index`, so that a `*`, `&` or `[` after it is binary or a subscript. */
export function endsOperand(tokens: Token[], index: number): boolean {
  const token = tokens[index];
  if (token?.kind === 'punctuation') return token.text === ')' || token.text === ']';
  return token !== undefined && !/^(return|else|do|case|throw)$/.test(token.text);
}

export const isMember = (tokens: Token[], index: number): boolean => /^(\.|->|::)$/.test(textAt(tokens, index - 1));
