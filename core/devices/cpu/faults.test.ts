import { describe, expect, test } from 'vitest';
import { expectFinding, withClang } from '../../../testing/cpu-program';
import { TestProject } from '../../../testing/project';
import { hasProgram } from '../../../testing/tools';

/** `kernel` is given 100 ints of device memory, unless `host` does something else. */
const program = (body: string, host = 'kernel<<<2, 64>>>(data);') => `#include <assert.h>
__device__ int table[4];
__global__ void kernel(int *data) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  ${body}
}
int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  cudaMemset(data, 0, 100 * sizeof(int));
  ${host}
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}`;

const FILL = 'if (index < 100) data[index] = index;';

describe('an ordinary run reports', () => {
  test('a failed launch that nobody checked', async () => {
    const { stdout } = await expectFinding(
      program(FILL, 'kernel<<<1, 2048>>>(data); // here'),
      'unchecked-launch',
      /`kernel` cannot launch.*2048 threads/,
    );
    expect(stdout).toBe('cudaSuccess\n');
  });

  test('a kernel given host memory, and fails as a GPU does', async () => {
    const source = program('if (index == 70) data[0] = 1; // here', 'int own[100]; kernel<<<2, 64>>>(own);');
    const { stdout } = await expectFinding(
      source,
      'host-pointer',
      /thread \(6, 0, 0\) of block \(1, 0, 0\) in `kernel` used `data`/,
    );
    expect(stdout).toBe('cudaErrorIllegalAddress\n');
  });

  const FAULTS: [string, RegExp, string][] = [
    ['device-pointer', /host code used/, program(FILL, 'printf("%d", data[3]); // here')],
    [
      'barrier-deadlock',
      /thread \(0, 0, 0\) waits here, but thread \(9, 0, 0\).*`kernel`/,
      program('if (threadIdx.x < 9) __syncthreads(); // here\n else __syncthreads();'),
    ],
    [
      'barrier-deadlock',
      /warp operation.*0xffffffff.*thread \(31, 0, 0\)/,
      program('if (threadIdx.x < 31) __syncwarp(); // here\n __syncthreads();'),
    ],
    ['warp-mask', /lane 4/, program('__ballot_sync(0xf, index); // here')],
    [
      'illegal-address',
      /thread \(1, 0, 0\) of block \(777, 0, 0\).*null/,
      program('if (index == 777 * 64 + 1) data[0] = 1; // here', 'kernel<<<4096, 64>>>(nullptr);'),
    ],
    [
      'division-by-zero',
      /thread \(5, 0, 0\) of block \(0, 0, 0\)/,
      program('__syncthreads();\n if (index == 5) data[1] = index / data[0]; // here'),
    ],
    [
      'kernel-assert',
      /`index != 67` failed for thread \(3, 0, 0\) of block \(1, 0, 0\)/,
      program('assert(index != 67); // here'),
    ],
  ];
  test.for(FAULTS)('%s: %s', async ([code, message, source]) => {
    await expectFinding(source, code, message);
  });
});

const REVERSE =
  '__shared__ int cells[64];\n cells[threadIdx.x] = index; // here\n if (index == 0) data[0] = cells[63];';

const MISUSES: [string, RegExp, string][] = [
  [
    'out-of-bounds',
    /thread \(36, 0, 0\) of block \(1, 0, 0\) in `kernel` wrote 4 bytes at offset 400 .* 400 bytes/,
    program('data[index] = 1; // here'),
  ],
  ['missing-barrier', /thread \(63, 0, 0\).* wrote .*`cells` that thread \(0, 0, 0\) read on line 7/, program(REVERSE)],
  [
    'out-of-bounds',
    /offset -4 of the shared variable `cells`/,
    program('__shared__ int cells[64];\n cells[int(threadIdx.x) - 1] = 0; // here'),
  ],
  [
    'out-of-bounds',
    /dynamic shared memory, which has 64 bytes/,
    program('extern __shared__ int cells[];\n cells[threadIdx.x] = 0; // here', 'kernel<<<1, 64, 64>>>(data);'),
  ],
  ['out-of-bounds', /offset 16 of `table`/, program('if (index < 5) atomicAdd(table + index, 1); // here')],
  ['out-of-bounds', /local array/, program('int own[2] = {};\n data[0] = own[index % 3]; // here')],
  ['out-of-bounds', /freed/, program(`${FILL} // here`, 'cudaFree(data); kernel<<<1, 1>>>(data);')],
  [
    'out-of-bounds',
    /host code/,
    program(FILL, 'int *own = new int[10];\n cudaMemcpy(own, data, 400, cudaMemcpyDeviceToHost); // here'),
  ],
  [
    'host-pointer',
    /host memory/,
    program(
      '**(int **)data = 1; // here',
      'int *own = new int;\n cudaMemcpy(data, &own, sizeof own, cudaMemcpyDefault); kernel<<<1, 1>>>(data);',
    ),
  ],
  [
    'undefined-arithmetic',
    /outside the range.*thread \(0, 0, 0\)/,
    program('if (index == 0) data[0] = [](unsigned count) { return count; }(index - 5.0f); // here'),
  ],
];

describe('the sanitizer reports', () => {
  test.for(MISUSES)('%s: %s', async ([code, message, source]) => {
    await expectFinding(source, code, message, { watcher: 'sanitize' });
  });

  test.skipIf(!hasProgram('clang++')).for(MISUSES.slice(0, 2))('%s with clang', async ([code, message, source]) => {
    await expectFinding(source, code, message, { watcher: 'sanitize', toolchain: withClang() });
  });
});

test('`warpbench sanitize --json` prints only its findings, and fails when there are some', async () => {
  const project = new TestProject({ 'main.cu': program(REVERSE) });
  const failed = await project.cli(['sanitize', '.', '--device', 'cpu', '--json']);
  expect(JSON.parse(failed.stdout).diagnostics).toMatchObject([
    { file: project.path('main.cu'), line: 6, severity: 'error', code: 'missing-barrier' },
  ]);
  expect(failed.status).toBe(1);

  project.write({ 'main.cu': program(REVERSE.replace('// here', '__syncthreads();')) });
  const passed = await project.cli(['sanitize', '.', '--device', 'cpu', '--json']);
  expect([JSON.parse(passed.stdout).diagnostics, passed.status]).toEqual([[], 0]);
  expect((await project.cli(['sanitize', '.', '--device', 'cpu', '--tool', 'initcheck'])).status).toBe(2);
});
