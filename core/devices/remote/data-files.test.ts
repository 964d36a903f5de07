import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { TestProject } from '../../../testing/project';
import { prepareBuild } from '../../build/prepare';
import { stampOf } from '../../fingerprint';
import { dataFilesOf, WHOLE_FOLDER } from './data-files';

async function sentFrom(project: TestProject) {
  const { named, others, note } = await dataFilesOf(await prepareBuild({ target: project.folder, device: 'cpu' }));
  const files = [...new Set([...named, ...others])].filter(stampOf);
  return { files: files.map((file) => path.relative(project.folder, file)).sort(), note };
}

const emptyFiles = (names: string[]) => Object.fromEntries(names.map((name) => [name, '']));

it('sends what strings name from a bare folder, and nothing hidden or far off', async () => {
  const sent = ['../near.bin', 'data/lena.pgm', 'in/001.raw', 'in/002.raw', 'set/a', 'sub/windows.txt'];
  const kept = ['in/notes.raw', 'Pictures/me.png', '.env', '../.ssh/id', 'taxes.pdf'];
  const project = new TestProject(emptyFiles([...sent, ...kept]));
  const strings = [
    '../near.bin',
    'lena.pgm',
    'in/%03d.raw',
    'set/',
    'sub\\windows.txt',
    'Pictures',
    '.env',
    '../.ssh/id',
  ];
  fs.symlinkSync(project.path('../.ssh/id'), project.path('key.txt'));
  fs.symlinkSync(project.path('../.ssh'), project.path('keys'));
  const words = [...strings, 'key.txt', 'keys/id', 'keys/', '.', '..', '/', '%d', '/etc/passwd', '../../../etc/passwd'];
  project.write({ 'main.c': `const char *names[] = {${words.map((word) => JSON.stringify(word)).join()}};` });
  expect((await sentFrom(project)).files).toEqual(sent);
});

it("sends a project's whole folder while it is small, and then what it lists", async () => {
  const project = new TestProject({
    'warpbench.json': { version: 1 },
    ...emptyFiles(['main.c', 'a/b.txt', '.env', 'main.o']),
  });
  expect(await sentFrom(project)).toEqual({ files: ['a/b.txt', 'main.c', 'warpbench.json'], note: undefined });
  fs.truncateSync(project.path('a/b.txt'), WHOLE_FOLDER.bytes + 1);
  expect(await sentFrom(project)).toEqual({ files: [], note: expect.stringContaining('too large') });
  project.write({ 'warpbench.json': { version: 1, remote: { files: ['a/*.txt'] } } });
  expect(await sentFrom(project)).toEqual({ files: ['a/b.txt'], note: undefined });
});
