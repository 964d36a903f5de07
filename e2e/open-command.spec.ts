import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { installedPath } from '../core/paths';
import { expect, test } from './fixture';

const run = promisify(execFile);

test('the command and a file manager open their file in the running app', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'int a;', 'b c.cu': 'int b;', '图 100%.cuh': 'int c;' });
  const { executablePath, args, env } = sandbox.command([pathToFileURL(sandbox.path('图 100%.cuh')).href]);
  await run(process.execPath, [installedPath('dist', 'cli.cjs'), 'b c.cu'], { cwd: sandbox.folder, env });
  await expect(app.editor).toHaveText('int b;');
  await run(executablePath, args, { env });
  await expect(app.editor).toHaveText('int c;');
  expect(app.electron.windows()).toHaveLength(1);
});

test('with no display, the command says what to use instead', async ({ sandbox }) => {
  const { env } = sandbox.command([], { DISPLAY: '', WAYLAND_DISPLAY: '' });
  await expect(run(process.execPath, [installedPath('dist', 'cli.cjs')], { env })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no display.*--frames/s),
  });
});
