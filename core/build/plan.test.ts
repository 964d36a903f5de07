import { expect, test } from 'vitest';
import { TestProject } from '../../testing/project';
import { commandLines } from './command-lines';
import { prepareBuild } from './prepare';

const WINDOWS = {
  platform: 'win32',
  environment: {},
  host: { family: 'msvc', program: 'C:\\VS 2022\\cl.exe', banner: '' },
  toolkit: {
    nvcc: 'C:\\CUDA\\bin\\nvcc.exe',
    root: 'C:\\CUDA',
    version: '12.4',
    includeDirs: ['C:\\CUDA\\include'],
    libraryDirs: ['C:\\CUDA\\lib\\x64'],
    architectures: [50, 86, 90],
  },
  gpus: [],
};

async function plan(sheet: object, request = {}) {
  const project = new TestProject({ 'k.cu': '', 'main.cpp': 'int main() {}', 'warpbench.json': sheet }, 'plain');
  const { steps } = await prepareBuild({ target: project.folder, toolchain: WINDOWS, ...request });
  return Object.fromEntries(steps.map((step) => [step.label, commandLines(step, 'win32').join('\n')]));
}

test('MSVC gets its own flags, and one C runtime in every object', async () => {
  const sheet = { defines: ['N=4'], cuda: { relocatable: true, maxRegisters: 64 }, link: { libraries: ['cublas'] } };
  const steps = await plan(sheet, { configuration: 'Debug' });
  expect(Object.keys(steps)).toEqual(['k.cu', 'main.cpp', 'device link', 'link']);
  expect(steps['k.cu']).toMatch(/--use-local-env -ccbin "C:\\VS 2022\\cl.exe" .*-maxrregcount=64 -rdc=true -G /);
  expect(steps['main.cpp']).toMatch(/^"C:\\VS 2022\\cl.exe" .*\/DN=4 \/std:c\+\+17 \/Od .*\/TP .*\.obj$/);
  for (const label of ['k.cu', 'main.cpp', 'device link']) expect(steps[label]).toContain('/MDd');
  expect(steps.link).toMatch(/^"C:\\VS 2022\\link.exe" .*main.exe .*cublas.lib .*cudadevrt.lib cudart_static.lib/);
});

test.for([
  [[], {}, ['sm_50', 'compute_50']],
  [[86, 90], {}, ['sm_86', 'sm_90', 'compute_90']],
  [[120], {}, ['compute_90']],
  [[86], { architectures: ['sm_90', 'sm_50'], embedPtx: false }, ['sm_50', 'sm_90']],
  [[86], { extraFlags: ['-gencode', 'arch=compute_50,code=sm_52'] }, ['sm_52']],
] as const)('GPUs %j with %j compile to %j', async ([numbers, cuda, expected]) => {
  const gpus = numbers.map((architecture) => ({ name: 'GPU', architecture }));
  const steps = await plan({ cuda }, { toolchain: { ...WINDOWS, gpus } });
  expect(steps['k.cu'].match(/(?<=,code=)\w+/g)).toEqual(expected);
});
