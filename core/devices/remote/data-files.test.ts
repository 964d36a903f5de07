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

const native = (name: string) => path.normalize(name);
const emptyFiles = (names: string[]) => Object.fromEntries(names.map((name) => [name, '']));

it('sends what strings name from a bare folder, and nothing hidden or far off', async () => {
  const sent = ['data/lena.pgm', 'in/001.raw', 'in/002.raw', 'set/a', 'sub/windows.txt'];
  const kept = ['../near.bin', 'in/notes.raw', 'Pictures/me.png', '.env', '../.ssh/id', 'taxes.pdf'];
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

it('sends nothing from beside the project unless it is listed, and says so', async () => {
  const project = new TestProject({
    ...emptyFiles(['../taxes.pdf', '../Documents/Diary/today.txt', '../in/1.raw', '../out/other.txt', '../common.h']),
    'main.c': `#include "../common.h"
      const char *names[] = {"../taxes.pdf", "../Documents/", "../in/%d.raw", "../out/new.txt"};`,
  });
  const shown = (...names: string[]) => expect.stringContaining(`Not sent: ${names.map(native).join(', ')}`);
  expect(await sentFrom(project)).toEqual({ files: [], note: shown('../taxes.pdf', '../Documents', '../in/%d.raw') });
  const { named } = await dataFilesOf(await prepareBuild({ target: project.folder, device: 'cpu' }));
  expect(named).toContain(project.path('../out'));
  expect(named).not.toContain(project.path('../Documents/Diary'));
  project.write({ 'warpbench.json': { version: 1, remote: { files: ['../in/*', '../taxes.pdf'] } } });
  expect(await sentFrom(project)).toEqual({
    files: ['../in/1.raw', '../taxes.pdf', 'main.c', 'warpbench.json'].map(native),
    note: shown('../Documents'),
  });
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
