import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { decodeArrayFile } from '../core/frames/array-file';
import { TestProject } from '../testing/project';

const GIB = 1024 ** 3;
const KERNEL = '__global__ void k(float *out) {}\nint main() {}\n';
const launch = (more: object) => ({ launches: { k: { block: [1], arguments: { out: { shape: [1] } }, ...more } } });
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** A number stands for a file of so many bytes, which takes no room and would take long to read. */
test.for<[limit: RegExp, command: string, files: Record<string, string | number | object>]>([
  [/limited to 64 MiB/, 'build . --device=cpu', { 'k.cu': 100 * GIB }],
  [/limited to 64 MiB/, 'build . --device=cpu', { 'warpbench.json': 100 * GIB }],
  [/too large to be a settings file/, 'build . --device=cpu', { 'warpbench.json': `{${' '.repeat(8e6)}}` }],
  [/nested too deeply/, 'build . --device=cpu', { 'warpbench.json': '['.repeat(1e5) }],
  [/more than 1024 levels/, 'build . --device=cpu', { 'k.cu': `__global__ void k() ${'{'.repeat(1e5)}` }],
  [/limited to 64 MiB/, 'import a.vcxproj', { 'a.vcxproj': 100 * GIB }],
  [/limited to 500 MiB/, 'explain a.log', { 'a.log': 100 * GIB }],
  [
    /2 GiB/,
    'lab . --launch=k --device=cpu',
    { 'warpbench.json': launch({ arguments: { out: { shape: [1e5, 1e5] } } }) },
  ],
  [
    /10,?000/,
    'tune . --launch=k --device=cpu',
    {
      'warpbench.json': launch({
        tune: { defines: { A: upTo(50), B: upTo(50), C: upTo(50), D: upTo(50), E: upTo(50) } },
      }),
    },
  ],
])('%s: %s', async ([limit, command, files]) => {
  const project = new TestProject({ 'k.cu': KERNEL });
  for (const [name, content] of Object.entries(files)) {
    project.write({ [name]: typeof content === 'number' ? '' : content });
    if (typeof content === 'number') fs.truncateSync(project.path(name), content);
  }
  const { status, stderr } = await project.cli(command.split(' '));
  expect([status === 0, stderr]).toEqual([false, expect.stringMatching(limit)]);
});

test('a small PNG that claims to be vast is refused before it is given memory', async () => {
  const file = Buffer.from(encode({ width: 1, height: 1, data: new Uint8Array(4) }));
  for (const at of [16, 20]) file.writeUInt32BE(16_000, at);
  file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
  await expect(decodeArrayFile(file, 'a.png')).rejects.toThrow(/cut short/);
});
