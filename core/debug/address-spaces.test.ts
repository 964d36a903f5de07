import { expect, test } from 'vitest';
import { castToGpu, withAddressSpaces } from './address-spaces';

const ON_GPU = ['data', 'order', 'buffers[1]', 'jobs[0].input', 'job->input', 'space::data'];

test.for([
  ['data[3] + host[3]', '<data>[3] + host[3]'],
  ['*data@16', '*<data>@16'],
  ['buffers[1][2]', '<buffers[1]>[2]'],
  ['jobs[0].input[2] - job->input[i]', '<jobs[0].input>[2] - <job->input>[i]'],
  ['data[order[0]]', '<data>[<order>[0]]'],
  ['host[*order]', 'host[*<order>]'],
  ['space::data[1] + other.data', '<space::data>[1] + other.data'],
  ['&data', '&data'],
  ['sizeof("the data")', 'sizeof("the data")'],
] as const)('casts the device pointers of %s', async ([expression, expected]) => {
  const cast = async (value: string) => (ON_GPU.includes(value) ? `<${value}>` : undefined);
  expect(await withAddressSpaces(expression, cast)).toBe(expected);
});

test.for([
  ['const float * const', '((@global float *)(p))'],
  ['Sphere * restrict', '((@global Sphere *)(p))'],
  ['@global float *', undefined],
  ['void (*)(int)', undefined],
  ['float [4]', undefined],
] as const)('the cast for %s', ([type, cast]) => expect(castToGpu('p', type)).toBe(cast));
