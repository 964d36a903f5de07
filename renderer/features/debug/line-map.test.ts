import { expect, test } from 'vitest';
import { mapLines } from './line-map';

const BUILT = ['int a = 1;', 'int b = a + first;', 'int c = b;', 'return c;'];
const [A = '', B = '', C = '', D = ''] = BUILT;

test.for([
  ['nothing', BUILT, [1, 2, 3, 4], [1, 2, 3, 4]],
  ['two lines added', ['// new', A, B, '', C, D], [2, 3, 5, 6], [undefined, 1, 2, undefined, 3, 4]],
  ['a line deleted', [A, C, D], [1, 2, 2, 3], [1, 3, 4]],
  ['the last line deleted', [A, B, C], [1, 2, 3, 3], [1, 2, 3]],
  ['a line retyped', [A, 'other();', C, D], [1, 2, 3, 4], [1, 2, 3, 4]],
  ['a line changed below a new one', [A, 'log();', 'int b = a + second;', C, D], [1, 3, 4, 5], [1, undefined, 2, 3, 4]],
  ['a new indentation', ['{', ...BUILT.map((line) => `  ${line}`)], [2, 3, 4, 5], [undefined, 1, 2, 3, 4]],
] as const)('follows %s', ([, lines, edited, built]) => {
  const map = mapLines(BUILT, [...lines]);
  expect(BUILT.map((_, index) => map.edited(index + 1))).toEqual(edited);
  expect(lines.map((_, index) => map.built(index + 1))).toEqual(built);
});
