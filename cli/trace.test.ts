import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixturePath, TestProject } from '../testing/project';

const trace = (project: TestProject, ...options: string[]) =>
  project.cli(['trace', fixturePath('trace', 'everything'), '--device=cpu', ...options]);

test('trace prints only JSON, saves its files, and fails for a failed call', async () => {
  const project = new TestProject();
  const { status, stdout } = await trace(
    project,
    '--json',
    '--output=a.json',
    '--snapshot=a.bin',
    '--allocation=1',
    '--launch=1',
  );
  const result = JSON.parse(stdout);
  expect([status, result.ok, result.status, result.diagnostics.length]).toEqual([1, false, 0, 5]);
  expect(result.calls).toContainEqual(expect.objectContaining({ name: 'cudaSetDevice', count: 3, failed: 3 }));
  expect(JSON.parse(project.read('a.json')).traceEvents.length).toBeGreaterThan(result.events);
  expect(readFileSync(project.path('a.bin')).readInt32LE(4)).toBe(101);
});

test('trace refuses half a snapshot and a bad place for a result before it runs anything', async () => {
  const project = new TestProject({ 'mine.cu': '// Mine' });
  expect(await trace(project, '--snapshot=a.bin')).toMatchObject({ status: 2, stdout: '' });
  for (const [output, status, message] of [
    ['missing/a.json', 1, 'does not exist'],
    ['mine.cu/a.json', 1, 'not a folder'],
    ['.', 2, 'is a folder'],
    ['mine.cu', 2, 'would replace this source'],
  ] as const) {
    const result = await trace(project, `--output=${output}`);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
    expect(result.stderr).not.toContain('Running');
  }
  expect(project.read('mine.cu')).toBe('// Mine');
});

test.skipIf(!existsSync('/dev/full'))('trace still reports when the disk is full', async () => {
  const { kernels, diagnostics } = JSON.parse((await trace(new TestProject(), '--json', '--output=/dev/full')).stdout);
  expect(kernels).toHaveLength(2);
  expect(diagnostics.at(-1)).toMatchObject({ file: '/dev/full', severity: 'error', code: 'disk-full' });
});
