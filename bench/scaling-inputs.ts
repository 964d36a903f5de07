/** Projects that grow in one way each. */
import { encodeNpy } from '../core/frames/npy';

export type Files = Record<string, string | Uint8Array>;

const range = (count: number) => Array.from({ length: count }, (_, number) => number);
const repeated = (count: number, text: (number: number) => string) => range(count).map(text).join('');
const named = <Value>(count: number, entry: (number: number) => [string, Value]) =>
  Object.fromEntries(range(count).map(entry));

const kernel = (number: number) =>
  `__global__ void step${number}(float *values) {\n  values[threadIdx.x] *= ${number + 2}.5f;\n}\n`;
const program = (rest = '', body = '') => ({ 'main.cu': `${kernel(0)}${rest}int main() {\n${body}}\n` });
const sheet = (content: object) => ({ 'warpbench.json': JSON.stringify({ version: 1, ...content }, null, 2) });

const helper = (number: number) => `inline int helper${number}(int value) {\n  return value * ${number};\n}\n\n`;

export const inputs = {
  lines: (count) => program(repeated(count / 4, helper)),
  kernels: (count) => program(repeated(count - 1, (number) => kernel(number + 1))),
  warnings: (count) => program(repeated(count, (number) => `void idle${number}() { int unused${number}; }\n`)),
  launches: (count) =>
    program(
      '',
      `  float *values;\n  cudaMalloc(&values, 4096);\n${repeated(count, (number) => `  step0<<<${number + 1}, 64>>>(values);\n`)}`,
    ),
  namedLaunches: (count) => ({
    ...program(),
    ...sheet({ launches: named(count, (n) => [`launch${n}`, { kernel: 'step0', grid: [n + 1], block: [64] }]) }),
  }),
  defines: (count) => ({ ...program(), ...sheet({ defines: range(count).map((n) => `OPTION_${n}=${n}`) }) }),
  files: (count) => ({
    ...program(),
    'common.h': `#pragma once\n${repeated(100, helper)}`,
    ...named(count - 1, (n) => [`part${n}.cu`, `#include "common.h"\n${repeated(10, (k) => kernel(n * 10 + k + 1))}`]),
  }),
  fileProperties: (count): Files => ({
    ...inputs.files(count),
    ...sheet({ files: named(count - 1, (n) => [`part${n}.cu`, { defines: [`PART=${n}`] }]) }),
  }),
  logLines: (count) => ({
    'build.log': repeated(count, (n) => `part${n}.cu(${n + 1}): error: identifier "name${n}" is undefined\n`),
  }),
  shownPixels: (count) => ({
    'main.cpp': `#include <vector>\n#include <warpbench.h>\nint main() {
      std::vector<float> values(${count});
      for (int at = 0; at < ${count}; at++) values[at] = at % 997;
      warpbench::show(values.data(), 1000, ${count / 1000}, "ramp");\n}\n`,
  }),
  storedPixels: (count) => {
    const data = new Uint8Array(new Float32Array(count).map((_, at) => Math.sin(at / 997)).buffer);
    return { 'values.npy': encodeNpy({ type: 'f32', shape: [count / 1000, 1000], data }) };
  },
} satisfies Record<string, (count: number) => Files>;
