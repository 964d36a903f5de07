import { statSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TestProject } from '../../testing/project';
import { SourceIndex } from './source-index';

test("a header of the author's own toolkit is taken from the one in use, and a library's may have backslashes", async () => {
  const toolkit = String.raw`C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v7.5`;
  const project = new TestProject({
    'a.cu': String.raw`#include "${toolkit}\include\cuda_runtime.h"
#include <${toolkit.replaceAll('\\', '/')}/extras/CUPTI/include/GL/glut.h>
#include <sys\types.h>
#include "sys\\stat.h"
int main() {}`,
  });
  expect(await project.build({ device: 'cpu' })).toMatchObject({ ok: true });
});

test('a file is read again unless it is old and unchanged', async () => {
  const project = new TestProject({ 'a.cu': 'int one;' });
  const file = project.path('a.cu');
  const read = (drafts?: Map<string, string>) => new SourceIndex(drafts).read(file);
  const { ctimeMs, atime, mtime } = statSync(file);
  onTestFinished(() => void vi.useRealTimers());

  vi.setSystemTime(ctimeMs);
  expect(await read()).not.toBe(await read());
  vi.setSystemTime(ctimeMs + 60_000);
  expect(await read()).toBe(await read());

  expect((await read(new Map([[file, 'int draft;']]))).text).toBe('int draft;');
  expect((await read()).text).toBe('int one;');
  project.write({ 'a.cu': 'int two;' });
  utimesSync(file, atime, mtime);
  expect((await read()).text).toBe('int two;');
});
