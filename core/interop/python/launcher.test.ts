import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { LAUNCHER_LIBRARIES } from '../../../protocol/library';
import { run, TestProject } from '../../../testing/project';
import { findNumpyPython, hasGpu, hasNvcc, hasProgram } from '../../../testing/tools';
import { diagnosePython, judgeProbe } from './diagnose';
import { exportLauncher } from './launcher';

const python = findNumpyPython();

const FILES = {
  'factor.cuh':
    '#pragma once\n#include <stdint.h>\n// """ and \\ stay text\n__device__ inline int32_t factor() { return FACTOR + \'"\' - 34; }',
  'main.cu': `#include <vector>
    #include "factor.cuh"
    #include "filters_export.h"
    namespace filters {
    template <typename T> __global__ void scale(T *values, int block) {
      extern __shared__ float staged[];
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      staged[threadIdx.x] = factor();
      if (i < block) values[i] *= staged[threadIdx.x];
    }
    }
    int main() { std::vector<int> hostOnly; }`,
  'warpbench.json': {
    name: 'filters',
    kind: 'sharedLibrary',
    defines: ['FACTOR=2'],
    cuda: { maxRegisters: 32 },
    launches: { twice: { kernel: 'filters::scale<float>', grid: { cover: [16] }, block: [5], sharedBytes: 50_000 } },
  },
};

const TO_DEVICE = {
  cupy: 'from cupy import asarray as to_device',
  pycuda: 'import pycuda.autoprimaryctx\nfrom pycuda.gpuarray import to_gpu as to_device',
};

describe.for(LAUNCHER_LIBRARIES)('a launcher for %s', (library) => {
  const isUsable = hasGpu && spawnSync('python3', ['-c', `import ${library}`]).status === 0;

  test.skipIf(!hasNvcc || !hasProgram('python3'))(
    'holds source that compiles alone, with the launch and the register limit',
    async () => {
      const project = new TestProject(FILES);
      const file = await exportLauncher({ target: project.folder }, library);
      const reading =
        'import ast, sys\nprint(next(n.value.value for n in ast.parse(sys.stdin.read()).body if isinstance(n, ast.Assign) and n.targets[0].id == "SOURCE"))';
      const text = project.read(file);
      const { stdout: source } = await run('python3', ['-c', reading], { input: text });
      expect(source).not.toContain('hostOnly');
      project.write({ '../alone.cu': `${source}auto kept = &filters::scale<float>;` });
      expect(await run('nvcc', ['-ptx', 'alone.cu'], { cwd: project.root })).toMatchObject({ status: 0 });
      for (const part of ['"--maxrregcount=32"', '= (16, 1, 1)', '= (5, 1, 1)', '= 50000', 'block_: int'])
        expect(text).toContain(part);
    },
  );

  test.skipIf(!python || library !== 'cupy')('passes no number of an unknown type, and no short array', async () => {
    const project = new TestProject({
      'cupy.py': `import contextlib, types
cuda = types.SimpleNamespace(get_current_stream=contextlib.nullcontext)
RawModule = lambda **_: types.SimpleNamespace(get_function=lambda _: lambda *given, **_: print(*given[:2], given[2][0].dtype))`,
      'main.cu':
        '#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n__global__ void map(real factor) {}',
      'warpbench.json': { launches: { map: { kernel: 'map', grid: [2], block: [8] } } },
    });
    await exportLauncher({ target: project.folder }, library);
    const script = 'import numpy, map_cupy as m\nm.map_(numpy.float32(2))\nm.map_(2.0)';
    expect(await run(python ?? '', ['-c', script], { cwd: project.folder })).toMatchObject({
      stdout: '(2, 1, 1) (8, 1, 1) float32\n',
      stderr: expect.stringContaining('factor must be a NumPy value'),
    });

    project.write({ 'main.cu': '__global__ void map(float4 m[2][2]) {}' });
    await exportLauncher({ target: project.folder }, library);
    const short = `import numpy, map_cupy as m
class OnGpu(numpy.ndarray): __cuda_array_interface__ = {}
for size in 16, 15: m.map_(OnGpu(size, "float32"))`;
    expect(await run(python ?? '', ['-B', '-c', short], { cwd: project.folder })).toMatchObject({
      stdout: '(2, 1, 1) (8, 1, 1) float32\n',
      stderr: expect.stringContaining('m must have at least 16 values, not 15.'),
    });
  });

  test.skipIf(!isUsable)('turns ones into twos on the GPU, and the Doctor agrees', async () => {
    const project = new TestProject(FILES);
    await exportLauncher({ target: project.folder }, library);
    const script = `${TO_DEVICE[library]}
import numpy as np
from twice_${library} import twice
values = to_device(np.ones((4, 4), np.float32))
twice(values, 16)
twice(values, 16, grid=(1,), block=(2,))
print(values.get().sum())
twice(to_device(np.ones(16)), 16)`;
    const { stdout, stderr } = await run('python3', ['-c', script], { cwd: project.folder });
    expect({ stdout, stderr }).toEqual({
      stdout: '36.0\n',
      stderr: expect.stringContaining('values must have dtype float32'),
    });
    const codes = async (more: object) =>
      (await diagnosePython('python3', { ...process.env, ...more })).map(({ code }) => code);
    expect(await codes({})).toContain(`${library}-works`);
    expect(await codes({ CUDA_VISIBLE_DEVICES: '' })).toContain(`${library}-no-device`);
  });
});

test.skipIf(!hasProgram('python3'))(
  'the Doctor finds a PyCUDA with no driver module, and a CuPy that ends the interpreter',
  async () => {
    const site = new TestProject({
      'pycuda/__init__.py': 'VERSION_TEXT = "2025.1"',
      'pycuda/compiler.py': '',
      'pycuda/driver.py': 'from pycuda._driver import *',
      'cupy/__init__.py': 'import os\nos._exit(9)',
    });
    expect(await diagnosePython('python3', { ...process.env, PYTHONPATH: site.folder })).toMatchObject([
      { code: 'cupy-broken' },
      { code: 'pycuda-driver-module', message: expect.stringMatching(/^PyCUDA 2025.1 in python3/) },
    ]);
  },
);

test.for([
  ["nvcc fatal   : Cannot find compiler 'cl.exe' in PATH", 'no-compiler'],
  ["OSError: error invoking 'nvcc --version': [Errno 2] No such file or directory: 'nvcc'", 'no-nvcc'],
  ['ImportError: libcurand.so.10: cannot open shared object file: No such file or directory', 'wrong-toolkit'],
  ["nvcc fatal   : Unsupported gpu architecture 'compute_35'", 'wrong-toolkit'],
  ['ImportError: libcuda.so.1: cannot open shared object file: No such file or directory', 'no-driver'],
  ['CUDARuntimeError: cudaErrorInsufficientDriver: CUDA driver version is insufficient', 'no-driver'],
  ['RuntimeError: cuInit failed: no CUDA-capable device is detected', 'no-device'],
])('the Doctor knows %s', ([error, cause]) => {
  expect(judgeProbe('pycuda', 'python', { stage: 'compile', version: '', error }).code).toBe(`pycuda-${cause}`);
});
