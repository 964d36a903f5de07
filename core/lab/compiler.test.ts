/** Compiling for a GPU needs none, so these run wherever there is a toolkit. */
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DEFAULT_LAUNCH, type WrittenLaunch } from '../../protocol/launch';
import { TestProject } from '../../testing/project';
import { hasNvcc, hasOctave } from '../../testing/tools';
import { installedPath } from '../paths';
import { outlineOf } from '../source/outline';
import { findToolchain } from '../toolchain/toolchain';
import { deviceSource } from './device-source';
import { chooseNvrtc } from './nvrtc';
import { openRig } from './rig';
import { findKernel, prepareForLab } from './subject';

const hasNvrtc = hasNvcc && (process.env.CI === 'true' || chooseNvrtc(await findToolchain(installedPath('core'))));

async function subjectIn(target: string, launch: WrittenLaunch, device: 'cpu' | 'gpu' = 'gpu') {
  return findKernel(await prepareForLab({ target, device, toRun: false }), 'k', { ...DEFAULT_LAUNCH, ...launch });
}

async function compile(target: string, launch: WrittenLaunch) {
  const subject = await subjectIn(target, launch);
  const rig = await openRig(subject.build, new AbortController().signal);
  onTestFinished(() => rig.close());
  return rig.compiler.compile(subject);
}

const MIXED = `#include <iostream>
#include <stdint.h>
#include "shapes.h"
using namespace std;
#define BOTH __host__ __device__
#define TWICE(x) twice(x)
std::string title = "host";
static const int last = 4, spare = 5;
enum Mode { fast, slow };
typedef struct { float value; } Cell;
BOTH inline float twice(float x) { return 2 * x; }
void print(Cell cell) { cout << cell.value; }
namespace fx {
__constant__ float gain;
template <typename T, int n> __global__ void k(Cell *cells, Box box, uint8_t m) {
  cells[last].value = TWICE(box.area()) * gain * n * float(M_PI) + (m == slow);
}
}
__global__ void other() { broken }
int main() { print({}); }`;

const SHAPES = `#pragma once
struct __align__(8) Box {
  float w, h;
  __device__ Box(float a) : w{a}, h{a} {}
  void show() const { std::cout << w; }
  __device__ float area() const { return w * h; }
};`;

const MIXED_LAUNCH = { kernel: 'fx::k<float, 3>', constants: { 'fx::gain': 1 } };
const MIXED_SYMBOLS = [expect.stringMatching(/^_ZN2fx1kIfLi3E/), '_ZN2fx4gainE'];

it('blanks what the kernel does not need, and keeps the rest in its place', async () => {
  const project = new TestProject({ 'k.cu': MIXED, 'shapes.h': SHAPES });
  const { files } = await subjectIn(project.folder, MIXED_LAUNCH, 'cpu');
  const [source, header] = deviceSource(files, {
    roots: [MIXED_LAUNCH.kernel],
    defines: [],
    hasLibrary: false,
  }).values();
  const without = (text: string, pattern: RegExp) => text.replace(pattern, '').trimEnd();
  expect(source).toBe(without(MIXED, /^(#include <ios|std::string|void print|__global__ void other|int main).*/gm));
  expect(header).toBe(without(SHAPES, /.*show.*/));
});

describe.skipIf(!hasNvrtc)('NVRTC', () => {
  it('compiles a template from a file full of host code', async () => {
    const project = new TestProject({ 'k.cu': MIXED, 'shapes.h': SHAPES });
    expect(await compile(project.folder, MIXED_LAUNCH)).toMatchObject({ compiler: 'NVRTC', symbols: MIXED_SYMBOLS });
  });

  // One sample is a MEX file.
  it.skipIf(!hasOctave)('serves every kernel of the samples', async () => {
    const root = installedPath('native-kernels', 'samples');
    const sources = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.cu'));
    const compilers: Record<string, string> = {};
    for (const file of sources.map((name) => `${root}/${name}`)) {
      for (const { name } of outlineOf(readFileSync(file, 'utf8')).functions.filter(({ isKernel }) => isKernel))
        compilers[name] = (await compile(file, { kernel: name })).compiler;
    }
    expect(compilers).toMatchObject({ julia: 'NVRTC', trace: 'NVRTC' });
    expect(Object.entries(compilers).filter(([, compiler]) => compiler !== 'NVRTC')).toEqual([]);
  });
});

it.skipIf(!hasNvcc)('falls back to nvcc, and picks the right one of several instantiations', async () => {
  const source = MIXED.replace('broken', '').replace('float(M_PI)', 'std::numeric_limits<int>::digits');
  const others = 'void *others[] = {(void *)fx::k<float, 33>, (void *)fx::k<int, 3>};';
  const project = new TestProject({ 'k.cu': `#include <limits>\n${source}\n${others}`, 'shapes.h': SHAPES });
  expect(await compile(project.folder, MIXED_LAUNCH)).toMatchObject({ compiler: 'nvcc', symbols: MIXED_SYMBOLS });
});
