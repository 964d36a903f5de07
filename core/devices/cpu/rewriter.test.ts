import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runSource } from '../../../testing/cpu-program';
import { fixturePath, run, TestProject } from '../../../testing/project';
import { tokenize } from '../../source/tokens';
import { mergeArchitectures } from './architecture-merge';
import { readPreprocessed } from '../../source/preprocessed';
import { Refusal } from './rewrite';
import { rewriteCuda } from './rewriter';

const read = (source: string) => readPreprocessed(`# 1 "main.cu"\n${source}`);
const rewrite = (source: string, optimizes = true) =>
  rewriteCuda(read(source), { sanitize: false, isRelocatable: false, optimizes });
const schedulesIn = (source: string) =>
  Array.from(rewrite(source).matchAll(/launch<[\w:]+::(\w+)>/g), ([, name]) => name);

/** Gives whole numbers below a limit, the same ones for the same seed. */
function seeded(seed: number) {
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  return { below, pick: <Item>(items: Item[]) => items[below(items.length)] as Item };
}

test.for([
  ['loop', 'out[threadIdx.x] = 1;'],
  ['guardedLoop', 'int i = threadIdx.x; if (i >= n) return; out[i] = 1;'],
  ['loop', 'if (out[threadIdx.x] > 0) out[threadIdx.x] = 1;'],
  ['indexedLoop', 'out[own()] = 1;'],
  ['phases', 'for (int step = n; step > 0; step /= 2) { out[own()] = step; __syncthreads(); }'],
  ['fibers', 'for (int step = threadIdx.x; step > 0; step /= 2) __syncthreads();'],
  ['phases', '__shared__ int s[64]; int a = 2 * threadIdx.x, b = 2 * threadIdx.x + 1; __syncthreads(); s[b] += s[a];'],
  ['fibers', 'wait();'],
  ['fibers', '__shared__ int s[32]; s[threadIdx.x] = n; out[threadIdx.x] = s[0];'],
  ['fibers', '__shared__ int s; if (threadIdx.x == 0) s = n; out[threadIdx.x] = s;'],
  ['phases', '__shared__ int s[64]; int t = threadIdx.x; __syncthreads(); s[t] += s[t + n]; if (t == 0) *out = s[0];'],
  ['phases', '__shared__ int s[64]; __syncthreads(); if (threadIdx.x == 0) for (int i = 1; i < n; i++) s[0] += s[i];'],
  ['fibers', 'out[threadIdx.x] = out[threadIdx.x ^ 1];'],
  ['loop', 'int i = threadIdx.x; while (i < n) { out[i] *= 2; i += blockDim.x; }'],
  ['loop', 'int i = blockIdx.x * blockDim.x + threadIdx.x; out[2 * i] = out[2 * i - 1];'],
  ['fibers', 'out[0] = __shfl_sync(~0u, n, 0); __syncthreads();'],
])('chooses %s for %s', ([schedule, body]) => {
  const helpers = '__device__ int own() { return threadIdx.x; } __device__ void wait() { __syncthreads(); }';
  expect(schedulesIn(`${helpers} __global__ void kernel(int *out, int n) { ${body} }`)).toEqual([schedule]);
});

describe('damaged source', () => {
  const sources = [
    ...readdirSync(fixturePath('programs')).map((name) => fixturePath('programs', name, 'main.cu')),
    ...['phases.cu', 'groups.cu'].map((name) => fixturePath('device-features', name)),
  ].map((file) =>
    tokenize(readFileSync(file, 'utf8'))
      .filter(({ kind }) => kind !== 'directive')
      .map(({ text, offset }, at, all) =>
        offset + text.length === all[at + 1]?.offset ? text : text + (text === ';' ? '\n' : ' '),
      ),
  );
  const PIECES =
    '<<< >>> ( ) { } [ ] < > ; , : = :: __shared__ __global__ __device__ extern volatile template operator for do if else __syncthreads(); " \''.split(
      ' ',
    );

  test('is rewritten with its lines kept, or refused with a place', () => {
    const { below, pick } = seeded(1);
    const damage = (original: string[]) => {
      const parts = original.slice(0, below(8) === 0 ? below(original.length) + 1 : undefined);
      for (let edits = 1 + below(4); edits > 0; edits--)
        parts.splice(below(parts.length + 1), below(3), ...(below(2) ? [` ${pick(PIECES)} `] : []));
      return parts.join('');
    };
    const outcomes = { rewritten: 0, refused: 0 };
    for (let round = 0; round < 1500; round++) {
      const original = pick(sources);
      const source = damage(original);
      try {
        rewrite(source);
        expect(
          rewrite(source, false)
            .replace(/\n.*__warpbench_trusts.*\n$/, '')
            .split('\n').length,
          source,
        ).toBe(source.split('\n').length + 1);
        mergeArchitectures(read(source), read(damage(original)));
        outcomes.rewritten++;
      } catch (error) {
        if (!(error instanceof Refusal)) throw new Error(`Failed on:\n${source}`, { cause: error });
        expect(error.place).toMatchObject({ file: 'main.cu', line: expect.any(Number) });
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.rewritten, outcomes.refused)).toBeGreaterThan(20);
  });
});

/** A kernel with no races, whose variables are a random mixture of uniform, derived and changing ones. */
function randomKernel(name: string, { below, pick }: ReturnType<typeof seeded>): string {
  let count = 0;
  const value = (names: string[], depth = 2): string =>
    depth === 0 || below(3) === 0
      ? pick([...names, ...names, 'n', 'blockIdx.x', 'threadIdx.y', `${below(9)}u`])
      : `(${value(names, depth - 1)} ${pick(['+', '*', '^', '-'])} ${value(names, depth - 1)})`;
  const statements = (outer: string[], depth: number): string => {
    const [names, own] = [[...outer], outer.filter((variable) => variable.startsWith('v'))];
    const kinds = [
      () => {
        const text = `unsigned v${++count} = ${value(names)};`;
        for (const list of [names, own]) list.push(`v${count}`);
        return text;
      },
      () => (own.length > 0 ? `${pick(own)} ${pick(['+=', '=', '^='])} ${value(names)};` : ''),
      () => (own.length > 0 ? `mix(${pick(own)}, ${value(names)});` : ''),
      () => `sum = sum * 31 + ${value(names)};`,
      () => `cells[own] = ${value(names)}; __syncthreads(); sum += cells[(own + ${below(40)}) % 40]; __syncthreads();`,
      () => `if (${value(names)} % 13 == 5) return;`,
      () =>
        depth > 0
          ? `if (n + blockIdx.x > ${below(6)}) { ${statements(names, depth - 1)} } else { ${statements(names, depth - 1)} }`
          : '',
      () => {
        const counter = `i${++count}`;
        return depth > 0
          ? `for (unsigned ${counter} = 0; ${counter} < n; ++${counter}) { ${statements([...names, counter], depth - 1)} }`
          : '';
      },
    ];
    return Array.from({ length: 3 + below(4) }, () => pick(kinds)()).join('\n');
  };
  return `__global__ void ${name}(unsigned *out, unsigned n) {
    __shared__ unsigned cells[40];
    unsigned own = threadIdx.y * 10 + threadIdx.x, sum = 0;
    cells[own] = 0;
    __syncthreads();
    ${statements(['own'], 2)}
    out[blockIdx.x * 40 + own] += sum;
  }`;
}

/** A kernel that tests its bounds in one of the ways that tutorials do. */
function randomGuardedKernel(name: string, { below, pick }: ReturnType<typeof seeded>): string {
  const bound = () => pick([`x >= ${below(2200)}`, `x < ${below(9)}`, `y == ${below(4)}`, `x % ${2 + below(9)} == 1`]);
  const work = `out[y * 2000 + x] += x * n + ${pick(['y', 'threadIdx.x', 'blockIdx.x', 'gridDim.x'])};`;
  const rest = pick([
    `if (${bound()}) return; if (${bound()}) { return; } ${work}`,
    `if (!(${bound()})) ${work} else out[y * 2000 + x]++;`,
  ]);
  return `__global__ void ${name}(unsigned *out, unsigned n) { int x = threadIdx.x + blockDim.x * blockIdx.x, y = threadIdx.y; ${rest} }`;
}

test('random kernels give the same results in their fast forms as thread by thread', async () => {
  const random = seeded(7);
  const names = Array.from({ length: 50 }, (_, index) => `kernel${index}`);
  const source = `__device__ void mix(unsigned &value, unsigned other) { value = value * 3 + other; }
    ${names.map((name, index) => (index < 30 ? randomKernel : randomGuardedKernel)(name, random)).join('\n')}
    int main() {
      unsigned *out;
      cudaMallocManaged(&out, 8000 * sizeof *out);
      void (*kernels[])(unsigned *, unsigned) = {${names.join(', ')}};
      for (auto kernel : kernels) {
        cudaMemset(out, 0, 8000 * sizeof *out);
        kernel<<<200, dim3(10, 4)>>>(out, 3);
        cudaDeviceSynchronize();
        unsigned hash = 0;
        for (int index = 0; index < 8000; index++) hash = hash * 31 + out[index];
        printf("%u\\n", hash);
      }
    }`;
  expect(new Set(schedulesIn(source))).toEqual(new Set(['phases', 'guardedLoop']));
  const plain = await runSource(source, { configuration: 'Debug' });
  expect(new Set(plain.stdout.split('\n')).size).toBeGreaterThan(30);

  const { output } = await new TestProject({ 'main.cu': source }).build({ device: 'cpu' });
  expect((await run(output ?? '', [])).stdout).toBe(plain.stdout);
  // Had the compiler refused the fast forms, the build would have fallen back on the plain ones.
  expect(readFileSync(output ?? '', 'latin1').includes('BothBodies')).toBe(true);
});
