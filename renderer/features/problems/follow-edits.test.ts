import { expect, test } from 'vitest';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { followEdits } from './follow-edits';

const problem: Diagnostic = { file: 'a.cu', line: 5, severity: 'error', code: 'out-of-bounds', message: '' };

test.for<[string, [number, number, number, number], string, number | undefined]>([
  ['lines added above', [2, 9, 2, 9], '\n\n', 7],
  ['a line added at its start', [5, 1, 5, 1], '\n', 6],
  ['a line added at its end', [5, 20, 5, 20], '\n', 5],
  ['typing in it', [5, 3, 5, 8], 'x', 5],
  ['the line above deleted', [4, 1, 5, 1], '', 4],
  ['joined to the line above', [4, 9, 5, 1], '', 4],
  ['the line itself deleted', [5, 1, 6, 1], '', undefined],
  ['lines deleted below', [6, 1, 9, 1], '', 5],
])('a problem follows its line: %s', ([, [startLineNumber, startColumn, endLineNumber, endColumn], text, line]) => {
  const changes = [{ range: { startLineNumber, startColumn, endLineNumber, endColumn }, text }];
  expect(followEdits([problem], 'a.cu', changes)[0]?.line).toBe(line);
  expect(followEdits([problem], 'b.cu', changes)).toEqual([problem]);
});
