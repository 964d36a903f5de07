import { expect, test } from 'vitest';
import { readStack } from './stack';

test.for([
  ['gdb', 'warpbench::cpu::runFiber<warpbench::cpu::Closure<sum(float const*)::<lambda(uint3)> > >(void const*)', true],
  ['cuda-gdb', 'runFiber<warpbench::cpu::Closure<sum(float const*)::<lambda(uint3)> > >', true],
  ["a user's own function", 'runFiber<int>', false],
] as const)('a kernel on the CPU device is known by the frame names of %s', ([, func, inKernel]) => {
  expect(readStack([{ func: 'operator()' }, { func }]).inKernel).toBe(inKernel);
});
