import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildAndRun, runSource, toolchain, withClang } from '../../../testing/cpu-program';
import { fixturePath, run, TestProject } from '../../../testing/project';
import { DEVICES, hasProgram } from '../../../testing/tools';
import type { BuildRequest } from '../../build/prepare';

const hasHeader = (name: string) => toolchain.toolkit?.includeDirs.some((folder) => existsSync(`${folder}/${name}`));
const withoutToolkit = { ...toolchain, toolkit: undefined };
const THRUST_PROGRAM = 'thrust-sort-reduce';

async function expectReferenceOutput(name: string, request: Partial<BuildRequest>) {
  const stdout = readFileSync(fixturePath('programs', name, 'expected.txt'), 'utf8');
  const { diagnostics, ...result } = await buildAndRun({ target: fixturePath('programs', name), ...request });
  expect({ ...result, problems: diagnostics.filter(({ severity }) => severity !== 'note') }).toEqual({
    stdout,
    problems: [],
  });
}

describe('a reference program prints what it did on a GPU', () => {
  const names = readdirSync(fixturePath('programs')).filter((name) => name !== THRUST_PROGRAM);
  const varied = [
    'launch-syntax-forms',
    'dynamic-shared-templates',
    'cooperative-groups-tiles',
    'cpp-host-included-cu-arch',
  ];

  test.for(names)('with no toolkit: %s', (name) => expectReferenceOutput(name, { toolchain: withoutToolkit }));
  test.skipIf(!hasHeader('thrust/sort.h'))("with the toolkit's Thrust", () =>
    expectReferenceOutput(THRUST_PROGRAM, {}),
  );
  test.skipIf(!hasProgram('clang++')).for(varied)('with clang: %s', (name) =>
    expectReferenceOutput(name, { toolchain: withClang() }),
  );
  test.for(varied)('under the sanitizer: %s', (name) => expectReferenceOutput(name, { watcher: 'sanitize' }));
});

describe.for(DEVICES)('on the $device', ({ device, usable }) => {
  const expectChecksToPass = async (name: string, request: Partial<BuildRequest> = {}) => {
    const target = fixturePath('device-features', `${name}.cu`);
    const result = await buildAndRun({ target, device: device as BuildRequest['device'], ...request });
    expect(result).toEqual({ stdout: 'done\n', diagnostics: [] });
  };
  test.skipIf(!usable).for(['arithmetic', 'conversions', 'groups', 'phases', 'runtime', 'textures'])(
    '%s.cu passes its checks',
    (name) => expectChecksToPass(name),
  );
  // Since Volta a GPU no longer promises this, and an H100 does not give it.
  test.runIf(device === 'cpu')('lockstep.cu passes its checks', () => expectChecksToPass('lockstep'));
  test.skipIf(!usable || !hasHeader('curand_kernel.h'))('cuRAND draws in kernels', () => expectChecksToPass('random'));
  test.runIf(device === 'cpu' && hasProgram('clang++')).for(['conversions', 'lockstep'])(
    '%s.cu does with clang',
    (name) => expectChecksToPass(name, { toolchain: withClang() }),
  );
  test.runIf(device === 'cpu')('the sanitizer accepts locks and lockstep code', () =>
    expectChecksToPass('groups', { watcher: 'sanitize' }),
  );
});

test('a program reads its input, and kernels print in the order of their threads', async () => {
  const project = new TestProject({
    'main.cu': `__global__ void show(int base) { printf("%d ", base + blockIdx.x * blockDim.x + threadIdx.x); }
      int main() { int base = 0; if (scanf("%d", &base) == 1) show<<<300, 2>>>(base); return cudaDeviceSynchronize(); }`,
  });
  const { output } = await project.build({ device: 'cpu' });
  const { stdout } = await run(output ?? '', [], { input: '40' });
  expect(stdout).toBe(Array.from({ length: 600 }, (_, index) => `${40 + index} `).join(''));
});

test('files that are not relocatable each have their own device variables', async () => {
  const file = (value: number) =>
    `__constant__ int own = ${value}; __global__ void show${value}() { printf("%d ", own); }`;
  const { folder } = new TestProject({
    'warpbench.json': { version: 1, sources: ['*.cu'], cuda: { relocatable: false } },
    'other.cu': `${file(1)} void other() { show1<<<1, 1>>>(); }`,
    'main.cu': `${file(2)} void other(); int main() { other(); show2<<<1, 1>>>(); return cudaDeviceSynchronize(); }`,
  });
  expect(await buildAndRun({ target: folder })).toEqual({ stdout: '1 2 ', diagnostics: [] });
});

test('variables may have Chinese names', async () => {
  const result = await runSource(`#include <cstdio>
__global__ void reverse(int *数据) { int 序号 = threadIdx.x; __shared__ int 共享[4]; 共享[序号] = 序号; __syncthreads(); 数据[序号] = 共享[3 - 序号]; }
int main() { int *设备; cudaMallocManaged(&设备, 16); reverse<<<1, 4>>>(设备); cudaDeviceSynchronize(); printf("%d", 设备[0]); }`);
  expect(result).toEqual({ stdout: '3', diagnostics: [] });
});

test.runIf(process.platform === 'linux')('memory does not grow with the grid', async () => {
  const { stdout } = await runSource(`#include <sys/resource.h>
    __global__ void vote(int *count) { if (__syncthreads_or(blockIdx.x % 1000 == 0)) atomicAdd(count, 1); }
    long peakKibibytes(int blocks, int *count) {
      vote<<<blocks, 2>>>(count);
      cudaDeviceSynchronize();
      rusage usage;
      getrusage(RUSAGE_SELF, &usage);
      return usage.ru_maxrss;
    }
    int main() {
      int *count;
      cudaMallocManaged(&count, sizeof *count);
      *count = 0;
      const long small = peakKibibytes(1000, count), large = peakKibibytes(4000000, count);
      printf("%d %ld", *count, large - small);
    }`);
  const [count, growthKibibytes] = stdout.split(' ').map(Number);
  expect(count).toBe(8002);
  expect(growthKibibytes).toBeLessThan(2048);
});

test('an operator that has an effect runs for every thread', async () => {
  const { stdout } = await runSource(`__device__ int taken;
    struct Tickets { __device__ operator int() const { return atomicAdd(&taken, 1); } };
    __global__ void phased(Tickets tickets) { int own = tickets; __syncthreads(); printf("%d ", own); }
    __global__ void guarded(Tickets tickets) { if (tickets < 0) return; }
    int main() { guarded<<<1, 5>>>({}); phased<<<1, 2>>>({}); return cudaDeviceSynchronize(); }`);
  expect(stdout).toBe('5 6 ');
});

test('a kernel whose faster form does not compile still runs', async () => {
  const result = await runSource(`struct Counter { int count = 5; };
    __global__ void count() { Counter own; __syncthreads(); own.count += threadIdx.x; printf("%d ", own.count); }
    int main() { count<<<1, 2>>>(); return cudaDeviceSynchronize(); }`);
  expect(result).toEqual({ stdout: '5 6 ', diagnostics: [] });
});

test.skipIf(!toolchain.toolkit)(
  "the toolkit's include folder does not hide the CPU device's headers from a C file",
  async () => {
    const { folder } = new TestProject({
      'warpbench.json': { version: 1, sources: ['*.cu', '*.c'], includeDirs: toolchain.toolkit?.includeDirs },
      'main.cu': 'extern "C" int warpWidth(); int main() { printf("%d", warpWidth()); }',
      'query.c':
        '#include <cuda_runtime.h>\nint warpWidth(void) { struct cudaDeviceProp own; cudaGetDeviceProperties(&own, 0); return own.warpSize; }',
    });
    expect(await buildAndRun({ target: folder })).toEqual({ stdout: '32', diagnostics: [] });
  },
);

test.skipIf(!hasProgram('gdb'))('gdb stops in a kernel of a Debug build and prints threadIdx', async () => {
  const project = new TestProject(
    {
      'main.cu': `__global__ void twice() {
      int doubled = 2 * threadIdx.x;
      __syncthreads();
    }
    int main() { twice<<<1, 8>>>(); }`,
    },
    'plain',
  );
  const { output } = await project.build({ device: 'cpu', configuration: 'Debug' });
  const commands = ['break main.cu:3 if threadIdx.x == 5', 'run', 'print threadIdx', 'print doubled'];
  const { stdout } = await run('gdb', [
    '-nx',
    '-batch',
    ...commands.flatMap((command) => ['-ex', command]),
    output ?? '',
  ]);
  expect(stdout).toContain('$1 = {x = 5, y = 0, z = 0}\n$2 = 10');
});
