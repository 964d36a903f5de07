import { readFileSync } from 'node:fs';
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

test('trace refuses half a snapshot and a missing folder before it runs anything', async () => {
  const project = new TestProject();
  expect(await trace(project, '--snapshot=a.bin')).toMatchObject({ status: 2, stdout: '' });
  expect(await trace(project, '--output=missing/a.json')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('does not exist'),
  });
});
