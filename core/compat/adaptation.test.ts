import { describe, expect, test } from 'vitest';
import { TestProject } from '../../testing/project';
import { prepareBuild } from '../build/prepare';
import { outlineOf } from '../source/outline';
import { applyEdits } from '../source/tokens';
import { Adaptation } from './adaptation';

function adapt(text: string, version = '13.0', platform = process.platform) {
  const source = { file: 'main.cu', text, outline: outlineOf(text), differsFromDisk: false };
  const adaptation = new Adaptation([{ source, edges: [] }], { version }, platform);
  const repaired = applyEdits(text, adaptation.repairsOf(source));
  return { titles: adaptation.titles, prelude: adaptation.prelude([adaptation]), repaired };
}

test('the branches that count are those of the machine that compiles', () => {
  const text = '#ifdef _WIN32\nvoid f() { cudaThreadSynchronize(); }\n#endif';
  expect(adapt(text, '13.0', 'win32').prelude).toContain('cudaThreadSynchronize');
  expect(adapt(text, '13.0', 'linux').prelude).toBe('');
});

describe.skipIf(process.platform === 'win32')('away from Windows', () => {
  test.for([
    '// texture<float> old; cudaThreadSynchronize()\nconst char *help = "__shfl(x, 0) and system(pause)";',
    'int texture, surface, limit; bool a = texture < limit; void f() { if (surface < limit > texture) {} }',
    'cudaDeviceProp properties; int clockRate; int main() { cudaDeviceGetAttribute(&clockRate, rate, 0); }',
    '#define cudaThreadSynchronize cudaDeviceSynchronize\nvoid f() { cudaThreadSynchronize(); }',
    'bool f() { return any(1); } __global__ void k(Bits b) { b.all(); glm::any(b); }',
    '__device__ bool any(int2 v) { return v.x || v.y; } __global__ void k(int2 v) { any(v); }',
    'typedef long long __int64; int sprintf_s(char *, ...); void f() { __int64 a = sprintf_s(0); }',
    'template <class T> struct texture {}; texture<int> own; void cudaBindTexture() {}',
    '#if defined(_WIN32) || defined(__CYGWIN__)\n#define API __declspec(dllexport)\n#else\n#define API\n#endif',
    '#ifdef __linux__\n#else\nvoid f() { system("pause"); }\n#endif',
    '#if !defined(_MSC_VER)\n#elif A\n__int64 a;\n#else\n__int64 a;\n#endif',
    'void f() { cudaMemLocation to; cudaMemPrefetchAsync(0, 0, to, 0); cudaMalloc(&dev_values, SIZE); }',
  ])('nothing is switched on for %j', (text) => {
    expect(adapt(text)).toEqual({ titles: [], prelude: '', repaired: text });
  });

  test.for([
    ['#define DECLARE(name) texture<int, 2> name;', '#define DECLARE(name) static __device__ texture<int, 2> name;'],
    ['#ifndef _WIN32\nstd::system("Pause");\n#endif', '#ifndef _WIN32\n::warpbenchPause();\n#endif'],
    ['cudaGetSymbolAddress((void **)&to, "table");', 'cudaGetSymbolAddress((void **)&to, table);'],
    ['printf("%5I64u I64");', 'printf("%5llu I64");'],
    [
      'cudaMalloc(&dev_values, SIZE); add_to_table();',
      'cudaMalloc(&dev_values, (SIZE) / sizeof(unsigned) * sizeof(*dev_values)); add_to_table();',
    ],
  ])('%j is repaired', ([text, repaired]) => {
    expect(adapt(text)).toMatchObject({ repaired, titles: [expect.any(String)] });
  });
});

test('a toolkit keeps what it still has', () => {
  const text = 'texture<float> old; void f(cudaDeviceProp *p) { cudaThreadExit(); return p->clockRate; }';
  expect(adapt(text, '11.8').titles).toEqual([]);
  expect(adapt(text, '12.9').titles).toEqual(['texture references']);
  expect(adapt(text).titles).toEqual(['texture references', 'removed cudaDeviceProp fields', 'cudaThreadExit']);
});

test("the project's own helper headers come first, however it names their folder", async () => {
  const project = new TestProject({
    'main.cu': `#include <helper_cuda.h>\n#include <cutil.h>\n#include <helper_timer.h>
      #ifdef _WIN32\n#include <windows.h>\n#endif\nint main() {}`,
    'a/helper_cuda.h': '',
    'b/cutil.h': '',
    'warpbench.json': { includeDirs: ['a'], cuda: { extraFlags: ['-I', '$(ProjectDir)/b'] } },
  });
  const { notes } = await prepareBuild({ target: project.folder, device: 'cpu' });
  expect(notes).toEqual(['For old code, Warpbench supplies: helper_timer.h.']);
});
