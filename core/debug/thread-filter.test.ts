import { expect, test } from 'vitest';
import { SourceFacts } from './source-facts';
import { threadFilter, wholeCondition } from './thread-filter';

const NAMES = ['threadIdx', 'blockIdx', 'grid'].flatMap((index) => ['x', 'y', 'z'].map((axis) => `${index}.${axis}`));

/** The limits of a condition on the last line of a kernel, as text. */
function limits(condition: string, statements = ''): string {
  const source = new SourceFacts(`
    __device__ int copies(int a, int b);
    __device__ void changes(int a, int &b);
    __global__ void kernel(int *data) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      const unsigned row = threadIdx.y + (blockDim.y * blockIdx.y);
      int block = blockIdx.x, half = threadIdx.x / 2;
      short narrow = blockIdx.x * blockDim.x + threadIdx.x;
      ${statements}
    }`);
  const filter = threadFilter(condition, (name) => source.fixedValue(name, 9)) ?? [];
  const shown = filter.map(([low, high], at) => `${NAMES[at]} ${low}..${high === 2 ** 32 - 1 ? '' : high}`);
  return shown.filter((text) => !text.endsWith(' 0..')).join(', ');
}

test.for([
  ['threadIdx.x == 3 && data[0] > 10', 'threadIdx.x 3..3'],
  ['threadIdx.x == 3 && i > 10', 'threadIdx.x 3..3, grid.x 11..'],
  ['(500 == i) && (7 >= row && block < 2)', 'blockIdx.x 0..1, grid.x 500..500, grid.y 0..7'],
  ['blockIdx.z == 1 && (i == 1 || i == 2)', 'blockIdx.z 1..1'],
  ['threadIdx.x + blockIdx.x * blockDim.x == 9', 'grid.x 9..9'],
])('%s is limited to %s', ([condition = '', expected]) => expect(limits(condition)).toBe(expected));

test.for([
  'threadIdx.x == 3 || i == 4',
  'threadIdx.x == 3 && i == 4 || row == 1',
  'threadIdx.x == 3 && i == 4 ? 0 : 1',
  '!(threadIdx.x == 3 && i == 4)',
  '(i == 3) == 0',
  'threadIdx.x != 3',
  'threadIdx.x == 3 + 1',
  'threadIdx.x == 010',
  'threadIdx.x % 2 == 1',
  'half == 3',
  'narrow == 3',
  '',
  '(((',
])('%s can hold for any thread', (condition) => expect(limits(condition)).toBe(''));

test.for([
  'i += gridDim.x;',
  'i >>= 1;',
  'i++;',
  '--i;',
  'int *p = &i;',
  'int *p = (int *)&i;',
  'int &other = i;',
  'changes(1, i);',
  'UNKNOWN(i);',
  'for (int i : list) {}',
  '{ int j, i = 0; }',
  'auto &&other = i;',
  '(i) = 4;',
])('a variable is not trusted after %s', (statement) => expect(limits('i == 5', statement)).toBe(''));

test('a variable is trusted when it is only read', () => {
  const reads = 'if (i >= 3 && i <= 9 && i != 4 && (row & i)) data[i] = copies(i, row) - i; printf("%d", i);';
  expect(limits('i == 5', reads)).toBe('grid.x 5..5');
});

test("a breakpoint's own thread limits it whatever its condition", () => {
  const condition = wholeCondition({ condition: 'a || b', only: { block: [4, 5, 6], thread: [1, 2, 3] } });
  expect(limits(condition)).toBe([1, 2, 3, 4, 5, 6].map((value, at) => `${NAMES[at]} ${value}..${value}`).join(', '));
});
