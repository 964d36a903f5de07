import { expect, test } from 'vitest';
import { isForeignModule, isForeignSource } from './foreign-code';

test("a toolkit's, a compiler's and Warpbench's sources are foreign", () => {
  const files = [
    '/usr/include/c++/12/bits/invoke.h',
    '/usr/local/cuda-12.6/include/sm_20_atomic_functions.hpp',
    '/conda/bin/../targets/x86_64-linux/include/cooperative_groups.h',
    '/venv/lib/python3.12/site-packages/nvidia/cu13/include/cuda_fp16.hpp',
    '/toolkit/include/cuda/std/__atomic/functions.h',
    '/toolkit/include/cuda/pipeline',
    String.raw`C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v13.0\include\mma.hpp`,
    '/app/native-kernels/include/warpbench.h',
    '/build/main.cudafe1.stub.c',
    './csu/libc-start.c',
  ];
  expect(files.filter((file) => !isForeignSource(file))).toEqual([]);
});

test("a project's sources are not, whatever its folders are called", () => {
  const files = [
    '/project/include/cuda/kernels.cuh',
    '/project/cuda/include/kernels.cuh',
    '/project/targets/blur/include/blur.cuh',
    '/usr/local/cuda-11.0/samples/0_Simple/vectorAdd/vectorAdd.cu',
    '/library/main.cu',
    String.raw`D:\项目\main.cu`,
  ];
  expect(files.filter(isForeignSource)).toEqual([]);
});

test("a library is NVIDIA's only by its whole name", () => {
  const foreign = ['libcublasLt.so.13.0.0.19', 'libcudnn_ops.so.9', 'libnppial.so.12', 'libpython3.12.so.1.0'];
  const own = ['libcustom.so', 'libcudaKernels.so', 'libnvtest.so', 'liboctree.so', 'bin/python_bridge'];
  expect([...foreign, ...own].filter((name) => isForeignModule(`/opt/${name}`))).toEqual(foreign);
});
