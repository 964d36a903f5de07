import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { BuildResult } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import { run, TestProject } from '../../testing/project';
import { DEVICES, hasNvcc } from '../../testing/tools';
import type { BuildRequest } from '../build/prepare';
import { findToolchain } from '../toolchain/toolchain';

const toolchain = await findToolchain(import.meta.dirname);
const GPU = { device: 'gpu', toolchain } as const;
const withNvcc = test.skipIf(!hasNvcc);
const BUILDS = [{ device: 'cpu' }, ...(hasNvcc ? [GPU] : [])] as const;
const LISTED = { 'warpbench.json': { sources: ['*.cu'] } };

const errorsOf = ({ diagnostics }: BuildResult) => diagnostics.filter(({ severity }) => severity === 'error');
const titlesOf = ({ quickFixes = [] }: Diagnostic) => quickFixes.map(({ title }) => title);

/** Shows the fault, applies the fix of that title, and shows the fault gone. */
async function repair(project: TestProject, title: string | RegExp, request: Partial<BuildRequest> = GPU) {
  const failed = await project.build(request);
  expect(failed.ok).toBe(false);
  const errors = errorsOf(failed);
  const fix = errors.flatMap(({ quickFixes = [] }) => quickFixes).find((own) => own.title.match(title));
  if (!fix) throw new Error(`No such fix in ${JSON.stringify(errors, null, 1)}`);
  await project.apply(fix);
  const repaired = await project.build(request);
  expect(errorsOf(repaired)).toEqual([]);
  expect(repaired.ok).toBe(true);
  return errors;
}

test.for(BUILDS)('the folder that has a missing header is added, for the $device', async (request) => {
  const project = new TestProject({
    'main.cu': '#include <kernels/size.h>\nint main() { return SIZE; }\n',
    'src/$(own)/kernels/size.h': '#define SIZE 0\n',
    'other/size.h': '',
  });
  const errors = await repair(project, 'include directories', request);
  expect(errors.flatMap(titlesOf)).toEqual(['Add src/$(own) to the include directories']);
});

test.for(BUILDS)('OpenMP is turned on for a program that calls it, for the $device', async (request) => {
  const project = new TestProject({ 'main.cu': '#include <omp.h>\nint main() { return omp_get_thread_num(); }\n' });
  await repair(project, 'OpenMP', request);
});

withNvcc('a constructor that a kernel calls gets __device__', async () => {
  const project = new TestProject({
    'main.cu': `struct Complex {
  float r, i;
  Complex( float a, float b ) : r(a), i(b) {}
  __device__ float norm() { return r * r + i * i; }
};
__global__ void fill(float *out) { *out = Complex(1, 2).norm(); }
int main() {}
`,
  });
  const errors = await repair(project, 'as __device__');
  expect(errors).toMatchObject([
    { line: 6, column: 43, endColumn: 50, cause: expect.stringContaining('Complex::Complex') },
  ]);
  expect(project.read('main.cu')).toContain('\n  __device__ Complex( float a');
});

withNvcc('each kind of function is marked where it is declared and defined, and no other', async () => {
  const project = new TestProject({
    'shapes.h': `#pragma once
namespace geometry {
struct Box {
  float side;
  float area() const;
  ~Box() {}
  Box operator*(const Box &other) const { return {side * other.side}; }
};
struct Disc { float area() const { return 3; } };
inline float Box::area() const { return side * side; }
template <typename T>
T twice(T x) { return x + x; }
}
inline float scale(float x) { return x; }
inline float scale(const char *text) { return *text; }
__host__ inline int one() { return 1; }
`,
    'main.cu': `#include "shapes.h"
__global__ void fill(float *out) {
  geometry::Box box{2};
  *out = (box * box).area() + geometry::twice(1) + scale(1.f) + one();
}
int main() { return one(); }
`,
    'host.cpp': '#include "shapes.h"\nfloat onHost() { return geometry::Box{1}.area() + scale(1.f); }\n',
  });
  const errors = errorsOf(await project.build(GPU));
  expect(errors.flatMap(titlesOf).filter((title) => title.endsWith('as __device__'))).toEqual([
    'Mark twice as __device__',
  ]);
  const changes = errors.flatMap(({ quickFixes }) => quickFixes?.[0]?.changes ?? []);
  await project.apply({ title: 'all', changes });
  expect(errorsOf(await project.build(GPU))).toEqual([]);
  const header = project.read('shapes.h');
  expect(header.match(/__host__ __device__/g)).toHaveLength(7);
  expect(header).toContain('\ninline float scale(const char *text)');
  expect(header).toContain('struct Disc { float area()');
});

withNvcc('conversions, members of templates and C functions are marked', async () => {
  const project = new TestProject({
    'main.cu': `struct Half { operator float() const { return 0.5f; } };
template <class T> struct Cell { T get() { return 1; } };
extern "C" int one() { return 1; }
__global__ void fill(float *out) { *out = Half{} + Cell<int>{}.get() + one(); }
int main() {}
`,
  });
  const fixes = errorsOf(await project.build(GPU)).map(({ quickFixes }) => quickFixes?.[0]);
  expect(fixes.map((fix) => fix?.title)).toEqual(
    ['operator float', 'get', 'one'].map((name) => `Mark ${name} as __host__ __device__`),
  );
  await project.apply({ title: 'all', changes: fixes.flatMap((fix) => fix?.changes ?? []) });
  expect((await project.build(GPU)).ok).toBe(true);
});

withNvcc('a device function that no file defines is placed on its call, with no fix', async () => {
  const project = new TestProject({
    'warpbench.json': { cuda: { relocatable: true } },
    'main.cu': '__device__ int next(int);\n__global__ void step(int *n) {\n  *n = next(*n);\n}\nint main() {}\n',
  });
  const errors = errorsOf(await project.build(GPU));
  expect(errors).toMatchObject([{ code: 'nvlink', file: project.path('main.cu'), line: 3, column: 8 }]);
  expect(errors.flatMap(titlesOf)).toEqual([]);
});

withNvcc('a host function of another .cu file is marked, and the files are linked on the device', async () => {
  const project = new TestProject({
    ...LISTED,
    'main.cu': 'int next(int);\n__global__ void step(int *n) { *n = next(*n); }\nint main() {}\n',
    'next.cu': 'int next(int n) { return n + 1; }\n',
  });
  await repair(project, 'Mark next as __host__ __device__');
});

test.for(BUILDS)('a .cpp file with kernels is compiled as CUDA on the $device', async (request) => {
  const project = new TestProject({
    'kernel.h':
      '#include <cuda_runtime.h>\n__global__ void fill(int *out) { out[threadIdx.x] = 1; __syncthreads(); }\n',
    'main.cpp': '#include "kernel.h"\nint main() { fill<<<1, 1>>>(nullptr); }\n',
  });
  const errors = await repair(project, 'Compile main.cpp as CUDA', request);
  expect(errors.map(titlesOf)).toEqual(errors.map(() => ['Compile main.cpp as CUDA']));
});

test('an ordinary syntax error at a < is not blamed on CUDA', async () => {
  const failed = await new TestProject({ 'main.cpp': 'int main() { return < 1; }\n' }).build({ device: 'cpu' });
  expect(errorsOf(failed).map(({ cause }) => cause)).toEqual([undefined]);
});

withNvcc('a __constant__ of another file fails the build until the code is relocatable', async () => {
  const project = new TestProject({
    ...LISTED,
    'table.cu': '__constant__ int table[2] = {40, 2};\n',
    'main.cu': `#include <cstdio>
extern __constant__ int table[2];
__managed__ int sum;
__global__ void add() { sum = table[0] + table[1]; }
int main() { add<<<1, 1>>>(); cudaDeviceSynchronize(); printf("%d", sum); }
`,
  });
  const errors = await repair(project, 'relocatable');
  expect(errors).toMatchObject([{ code: '20044-D', line: 2, column: 25 }]);
  for (const { device } of DEVICES.filter(({ usable }) => usable)) {
    const { output } = await project.build({ device: device === 'gpu' ? 'gpu' : 'cpu' });
    expect((await run(output ?? '', [])).stdout, device).toBe('42');
  }
});

withNvcc('a device function of another file needs relocatable code, even in a file that refuses it', async () => {
  const project = new TestProject({
    'warpbench.json': { sources: ['*.cu'], files: { 'next.cu': { cuda: { relocatable: false } } } },
    'main.cu': '__device__ int next(int);\n__global__ void step(int *n) { *n = next(*n); }\nint main() {}\n',
    'next.cu': '__device__ int next(int n) { return n + 1; }\n',
  });
  expect(await repair(project, 'relocatable')).toMatchObject([
    { message: "Unresolved extern function 'next'", line: 2, column: 37 },
  ]);
});

test.for(BUILDS)('an included .cu file is excluded on the $device', async (request) => {
  const project = new TestProject({
    ...LISTED,
    'main.cu': '#include "fill.cu"\nint main() {}\n',
    'fill.cu': '\n__global__ void fill(int *out) { *out = 1; }\n',
  });
  const errors = await repair(project, 'Exclude fill.cu', request);
  for (const error of errors) expect(error).toMatchObject({ file: project.path('fill.cu'), line: 2 });
});

withNvcc('architectures that the toolkit lacks are replaced where they are written', async () => {
  const project = new TestProject({
    'warpbench.json': {
      sheets: ['old.sheet.json'],
      configurations: { Release: { cuda: { architectures: ['sm_990'] } } },
    },
    'old.sheet.json': { cuda: { architectures: ['sm_20'] } },
    'main.cu': 'int main() {}\n',
  });
  const known = toolchain.toolkit?.architectures ?? [];
  await repair(project, `Target sm_${known[0]}, compute_${known.at(-1)} instead of sm_20, sm_990`);
});

withNvcc("an architecture among nvcc's options is replaced, unless the command line gave it", async () => {
  const flags = { cuda: { extraFlags: ['-gencode', 'arch=compute_20,code=sm_20'] } };
  const project = new TestProject({ 'main.cu': 'int main() {}\n' });
  expect(errorsOf(await project.build({ ...GPU, overrides: [flags] })).map(titlesOf)).toEqual([[]]);
  project.write({ 'warpbench.json': { files: { 'main.cu': flags } } });
  await repair(project, /^Target/);
});

const hasCupti = toolchain.toolkit?.libraryDirs.some((folder) => existsSync(`${folder}/libcupti.so`));

withNvcc('a missing library is added to those already linked', async () => {
  const project = new TestProject(
    {
      'warpbench.json': { link: { libraries: ['m'], libraryDirs: ['lib'] } },
      'main.cpp':
        'extern "C" int cuptiGetVersion(unsigned *);\nint main() { unsigned v; return cuptiGetVersion(&v); }\n',
      'lib/cupti.c': 'int cuptiGetVersion(unsigned *version) { return 0; }\n',
    },
    'plain',
  );
  // A minimal toolkit has no library but the runtime.
  if (!hasCupti) await run('gcc', ['-shared', '-fPIC', 'cupti.c', '-o', 'libcupti.so'], { cwd: project.path('lib') });
  await repair(project, 'Link CUPTI');
  expect(JSON.parse(project.read('warpbench.json')).link.libraries).toEqual(['m', 'cupti']);
});

withNvcc('an option that nvcc asks for is added', async () => {
  const source = 'int main() { auto one = [] __device__() { return 1; }; (void)one; }\n';
  expect(await repair(new TestProject({ 'main.cu': source }), '--extended-lambda')).toHaveLength(1);
});

withNvcc('what ptxas and nvlink say is placed on the kernel, by its source name', async () => {
  const project = new TestProject({
    'main.cu': `namespace filters {
template <int N> __global__ void blur(float *out) {
  __shared__ float tile[N];
  tile[threadIdx.x] = 1;
  __syncthreads();
  *out = tile[(int)out[1]];
}
}
int main() { filters::blur<20000><<<1, 1>>>(nullptr); }
`,
  });
  for (const relocatable of [false, true]) {
    const errors = errorsOf(await project.build({ ...GPU, overrides: [{ cuda: { relocatable } }] }));
    const cause = expect.stringContaining('`filters::blur<20000>` declares 80,000 bytes');
    expect(errors[0]).toMatchObject({ file: project.path('main.cu'), line: 2, column: 34, cause });
  }
});

withNvcc('the word that nvcc means is found past macros, tabs and other scripts', async () => {
  const line = '\t/* 值 */ __global__ void fill(int *out) { { int n = 1; *out = n; } *out = n; }';
  const [error] = errorsOf(await new TestProject({ 'main.cu': `${line}\n` }).build(GPU));
  expect(error).toMatchObject({ column: line.lastIndexOf('n') + 1, endColumn: line.lastIndexOf('n') + 2 });
});
