import { expect, test } from 'vitest';
import { changesValues, SourceFacts } from './source-facts';

test.for(['i = 3', 'i += 1', 'a[i++] > 0', '--i', 'i <<= 1', 'ok && (i=2)'])('%s changes a value', (text) =>
  expect(changesValues(text)).toBe(true),
);

test.for(['i == 3', 'i <= 3 && j >= 1', 'i != - -1', "c == '='", '*data@16'])('%s changes nothing', (text) =>
  expect(changesValues(text)).toBe(false),
);

const LINES = `__global__ void kernel(int *data, int count) {
  int i = threadIdx.x;
  __shared__ int tile[32];
  use(data, blockIdx, count);
  for (int k = 0; k < count; k++) {
    float i = data[k];
    int a = 1, b = use(a);
  }
  for (int i = 0; i < 2; i++) use(i);
  int c = 1; use(c);
  return;
}`;

test.for([
  ['count', []],
  ['tile', []],
  ['blockIdx', []],
  ['i', [2, 6]],
  ['k', [2, 3, 4]],
  ['a', [2, 3, 4, 5, 6]],
  ['c', [2, 3, 4, 5, 6, 7, 8, 9]],
] as const)('the lines at which %s is still to be declared', ([name, lines]) => {
  const source = new SourceFacts(LINES);
  expect([2, 3, 4, 5, 6, 7, 8, 9, 10, 11].filter((line) => source.isUnset(name, line))).toEqual(lines);
});
