/** Finds the distances of shifts, which a GPU and a CPU treat differently once they reach the width. */
import { closingAngle, textAt, touchesNext, type Range } from '../../source/token-ranges';
import type { Token } from '../../source/tokens';
import { startsOperand, sumEnd, templateEnd } from './operands';

/** False for a small literal, and for what is plainly written to a stream. */
export function mayShiftTooFar(tokens: Token[], distance: Range): boolean {
  const { kind, text = '' } = tokens[distance.first] ?? {};
  const isSmall = distance.first === distance.last && kind === 'number' && parseInt(text) < 32;
  return !isSmall && kind !== 'string' && text !== 'std' && text !== 'endl';
}

/** What is on the right of each `<<` and `>>`. */
export function* shiftDistances(tokens: Token[], body: Range): Generator<Range> {
  let templateUntil = -1;
  for (let at = body.first; at < body.last; at++) {
    const pair = touchesNext(tokens, at) ? textAt(tokens, at) + textAt(tokens, at + 1) : '';
    if (pair !== '<<' && pair !== '>>') {
      const isTemplate = textAt(tokens, at) === '<' && templateEnd(tokens, at) !== undefined;
      if (isTemplate) templateUntil = Math.max(templateUntil, closingAngle(tokens, at) ?? -1);
      continue;
    }
    const isShift = (pair === '<<' || at >= templateUntil) && !/^(operator|<)$/.test(textAt(tokens, at - 1));
    if (isShift && startsOperand(tokens, at + 2)) yield { first: at + 2, last: sumEnd(tokens, at + 2) };
    at++;
  }
}
