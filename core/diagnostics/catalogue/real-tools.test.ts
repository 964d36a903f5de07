/** Entries against what the installed tools really print. */
import { expect, test } from 'vitest';
import { run, TestProject } from '../../../testing/project';
import { hasNvcc, hasProgram } from '../../../testing/tools';
import { findNvcc } from '../../toolchain/toolkit';
import { explainLog } from '../explain-log';
import { RUNTIME_ERRORS } from './runtime-errors';

const nvcc = findNvcc(process.env) ?? 'nvcc';

/** Runs commands in turn, in a folder with the files, and gives all that they printed. */
async function outputOf(files: Record<string, string>, ...commands: string[]): Promise<string> {
  const { folder } = new TestProject(files, 'plain');
  let log = '';
  for (const [program = '', ...args] of commands.map((command) => command.split(' '))) {
    const { stdout, stderr } = await run(program === 'nvcc' ? nvcc : program, args, { cwd: folder });
    log += stdout + stderr;
  }
  return log;
}

const codesIn = (log: string) => [...new Set(explainLog(log).map(({ code }) => code))].sort();

/** Faults that one run of nvcc reports together, by the code that each should get. */
const COMPILATIONS: { options: string; faults: Record<string, string> }[] = [
  {
    options: '-ptx',
    faults: {
      'kernel-returns-value': '__global__ int a() { return 1; }',
      'shared-array-size': '__global__ void b(int n) { __shared__ float tile[n]; }',
      'atomic-type': '__global__ void c(long *p) { atomicAdd(p, 1L); }',
      'texture-references-removed': 'texture<float, 1> picture;',
      'launch-not-configured': '__global__ void f() {} void g() { f(); }',
      'launch-of-non-kernel': 'void h() { g<<<1, 1>>>(); }',
      'device-property-removed': 'int j(cudaDeviceProp p) { return p.clockRate; }',
      'thread-api-removed': 'void k() { cudaThreadSynchronize(); }',
      'warp-function-needs-mask': '__device__ int l() { return __shfl(1, 1); }',
      'function-needs-newer-architecture': '__device__ int m() { return __reduce_add_sync(1, 1); }',
      'extended-lambda': 'void n() { [] __device__() {}; }',
      'kernel-is-member': 'struct O { __global__ void o() {} };',
      'exceptions-in-device-code': '__global__ void q() { throw 1; }',
      'launch-from-device': '__global__ void r() { f<<<1, 1>>>(); }',
      'constexpr-call-from-device': 'constexpr int s(int x) { return x; } __device__ int t(int x) { return s(x); }',
      'full-width-punctuation': 'int u = 1 ；',
    },
  },
  {
    options: '-ptx',
    faults: {
      'host-call-from-device': 'int a() { return 1; } __global__ void b(int *p) { *p = a(); }',
      'standard-library-in-device-code': '#include <new>\n__global__ void c() { std::get_new_handler(); }',
      'extern-device-variable': 'extern __device__ int shared; __global__ void d() { shared = 1; }',
    },
  },
  {
    options: '-c',
    faults: {
      'device-call-from-host': '__device__ int a() { return 1; } int b() { return a(); }',
      'device-variable-in-host-code': '__device__ int total; void c() { total = 1; }',
    },
  },
  { options: '-c', faults: { 'device-variable-initializer': '__device__ int a(); __device__ int b = a();' } },
  { options: '-ptx', faults: { 'host-variable-in-device-code': 'int n; __global__ void a(int *p) { *p = n; }' } },
  { options: '-ptx', faults: { 'kernel-arguments-too-large': 'struct A { char c[40000]; }; __global__ void a(A) {}' } },
  {
    options: '-ptx',
    faults: { 'pycuda-extern-c': 'extern "C" { template <class T> T a(T); }' },
  },
  {
    options: '-cubin -maxrregcount=8',
    faults: {
      'register-limit-too-low': '',
      'too-much-constant-memory': '__constant__ int table[20000]; __global__ void a(int *p) { *p = table[*p]; }',
      'too-much-shared-memory': '__global__ void b(int *p) { __shared__ int s[20000]; s[*p] = 1; *p = s[p[1]]; }',
      'launch-bounds-ignored': '__global__ void __launch_bounds__(4096, 9) c() {}',
    },
  },
  {
    options: '-cubin',
    faults: { 'instruction-needs-newer-architecture': '__global__ void a() { asm("cp.async.wait_all;"); }' },
  },
  {
    options: '-cubin',
    faults: { 'device-function-in-other-file': '__device__ void a(); __global__ void b() { a(); }' },
  },
  { options: '-rdc=true', faults: { 'device-symbol-undefined': '__device__ void a(); __global__ void b() { a(); }' } },
  { options: '-M -U__GNUC__ -D__GNUC__=99', faults: { 'gcc-unsupported': '' } },
  { options: '-M', faults: { 'samples-header-missing': '#include <helper_cuda.h>' } },
  { options: '-c -arch=sm_35', faults: { 'unsupported-architecture': '' } },
  { options: '-c -gencode=arch=compute_90,code=sm_80', faults: { 'architecture-pair': '' } },
  { options: '-c /EHsc -o a.o', faults: { 'stray-nvcc-argument': '' } },
  { options: '-c -fopenmp', faults: { 'unknown-nvcc-option': '' } },
  { options: '-c -std=c++99', faults: { 'nvcc-option-value': '' } },
  { options: '-c -ccbin ./absent', faults: { 'host-compiler-missing': '' } },
];

test.skipIf(!hasNvcc).for(COMPILATIONS)('nvcc $options: $faults', async ({ options, faults }) => {
  const log = await outputOf({ 'a.cu': `${Object.values(faults).join('\n')}\n` }, `nvcc a.cu ${options}`);
  expect(codesIn(log), log).toEqual(Object.keys(faults).sort());
});

test.skipIf(!hasNvcc)('relocatable objects given straight to the host linker', async () => {
  const log = await outputOf({ 'a.cu': '__global__ void a() {}\n' }, 'nvcc -dc a.cu', 'g++ a.o');
  expect(codesIn(log)).toEqual(['cuda-runtime-not-linked', 'device-link-missing', 'main-missing']);
});

test.for(['g++', 'clang++'])('CUDA code and missing headers under %s', async (compiler, { skip }) => {
  skip(!hasProgram(compiler));
  const compile = async (source: string) => codesIn(await outputOf({ 'a.cpp': source }, `${compiler} -c a.cpp`));
  expect(await compile('void f(); void g() { f<<<1, 1>>>(); }')).toEqual(['cuda-in-host-file']);
  expect(await compile('int f() { return threadIdx.x; }')).toEqual(['cuda-in-host-file']);
  expect(await compile('struct cudaDeviceProp {} p; int f() { return p.clockRate; }')).toEqual([
    'device-property-removed',
  ]);
  expect(await compile('int a = 1 ；')).toEqual(['full-width-punctuation']);
  expect(await compile('#include "lib/absent.h"')).toEqual(['header-missing']);
  expect(await compile('int f() { return < g("CUDA error: out of memory") + cudaErrorNoDevice; }')).toEqual([]);
});

test('each missing symbol is traced to its library, or to none', async () => {
  const names = ['cublasCreate_v2', 'cufftPlan1d', 'curandGenerate', 'cuInit', 'nvrtcVersion'];
  const source = `extern "C" void ${names.join('(), ')}(); void cuAdd(int), cudaSetUp();
    int main() { ${names.join('(); ')}(); cuAdd(1); cudaSetUp(); }`;
  const findings = explainLog(await outputOf({ 'a.cpp': source }, 'g++ a.cpp'));
  expect(findings.map(({ code, fix }) => /-l(\w+)/.exec(fix)?.[1] ?? code)).toEqual([
    ...'cublas cufft curand cuda nvrtc'.split(' '),
    'undefined-symbol',
    'undefined-symbol',
  ]);
});

test.skipIf(process.platform !== 'linux')('libraries that the linker or the loader cannot find', async () => {
  const files = { 'a.cpp': 'int main() {}' };
  expect(codesIn(await outputOf(files, 'g++ a.cpp -labsent'))).toEqual(['library-not-found']);
  const build = ['g++ -shared a.cpp -o libabsent.so', 'g++ a.cpp -L. -Wl,--no-as-needed -labsent', './a.out'];
  expect(explainLog(await outputOf(files, ...build))).toMatchObject([
    { code: 'shared-library-missing', message: expect.stringContaining(' libabsent.so ') },
  ]);
});

test.skipIf(!hasNvcc)("every runtime error is known by the toolkit's own name, text and number", async () => {
  const source = `#include <cstdio>
#include <cuda.h>
void show(cudaError_t e) { printf("%s|CUDA: %s|CUDA error %d\\n", cudaGetErrorName(e), cudaGetErrorString(e), e); }
int main() {
${RUNTIME_ERRORS.map(({ name }) => `show(cudaError${name});`).join('\n')}
${RUNTIME_ERRORS.map(({ name, driverName }) => (driverName ? `static_assert(+CUDA_ERROR_${driverName} == +cudaError${name}, "");` : '')).join('\n')}
}`;
  const lines = (await outputOf({ 'a.cpp': `#include <cuda_runtime.h>\n${source}` }, 'nvcc a.cpp', './a.out'))
    .trim()
    .split('\n');
  expect(lines.map((line) => line.split('|').map((form) => explainLog(form, 'program')[0]?.code))).toEqual(
    RUNTIME_ERRORS.map(({ code, number }) => [code, code, number && code]),
  );
});
