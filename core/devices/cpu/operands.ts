/** Finds where operands end, without knowing which words are types. */
import { partsAt, closerOf, closingAngle, indexesIn, textAt, touchesNext, type Range } from '../../source/token-ranges';
import { isOpener, type Token } from '../../source/tokens';
import { isNumberType, isStep } from './expressions';

/** The `>` that ends template arguments. `a < b && c > d` and `a < b >> c` have none. */
export function templateEnd(tokens: Token[], open: number): number | undefined {
  const close = textAt(tokens, open) === '<' ? closingAngle(tokens, open) : undefined;
  if (close === undefined) return undefined;
  const isLogical = (at: number) =>
    textAt(tokens, at) === '?' ||
    (/^(&&|\|\|)$/.test(textAt(tokens, at) + textAt(tokens, at + 1)) && !/^[,>]$/.test(textAt(tokens, at + 2)));
  const isShift = textAt(tokens, close + 1) === '>' && touchesNext(tokens, close);
  return isShift || [...indexesIn({ first: open, last: close })].some(isLogical) ? undefined : close;
}

export const startsOperand = (tokens: Token[], at: number): boolean =>
  tokens[at] !== undefined && (tokens[at].kind !== 'punctuation' || /^([-+*&!~(]|::)$/.test(textAt(tokens, at)));

/** The last token of what a cast or a unary operator before `first` applies to. */
export function unaryEnd(tokens: Token[], first: number): number {
  let at = first;
  while (/^([-+*&!~]|::|sizeof)$/.test(textAt(tokens, at))) at++;
  if (textAt(tokens, at) === '(') {
    at = closerOf(tokens, at);
    const endsType = isNumberType(textAt(tokens, at - 1)) || textAt(tokens, at - 1) === '*';
    const isCast = endsType ? textAt(tokens, first) !== 'sizeof' : tokens[at + 1]?.kind !== 'punctuation';
    if (isCast && startsOperand(tokens, at + 1)) return unaryEnd(tokens, at + 1);
  }
  for (;;) {
    const close = templateEnd(tokens, at + 1);
    if (isOpener(tokens[at + 1])) at = closerOf(tokens, at + 1);
    else if (textAt(tokens, at + 1) + textAt(tokens, at + 2) === '..') return at;
    else if (/^(\.|->|::)$/.test(textAt(tokens, at + 1))) at += textAt(tokens, at + 2) === 'template' ? 3 : 2;
    else if (isStep(tokens, at + 1)) at += 2;
    else if (close !== undefined && /^([({]|::)$/.test(textAt(tokens, close + 1))) at = close;
    else return at;
  }
}

/** The last token of a sum or product, which is what a shift has on its right. */
export function sumEnd(tokens: Token[], first: number): number {
  let last = unaryEnd(tokens, first);
  while (/^[-+*/%]$/.test(textAt(tokens, last + 1))) last = unaryEnd(tokens, last + 2);
  return last;
}

/** The indexes outside brackets and template arguments. */
export function* expressionLevel(tokens: Token[], { first, last }: Range): Generator<number> {
  for (let at = first; at <= last; at++) {
    yield at;
    at = isOpener(tokens[at]) ? closerOf(tokens, at) : Math.min(templateEnd(tokens, at) ?? at, last);
  }
}

/** The parts between commas. */
export function listed(tokens: Token[], range: Range): Range[] {
  return partsAt(tokens, range, expressionLevel(tokens, range));
}
