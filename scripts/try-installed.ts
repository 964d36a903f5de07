/** A new user's first minutes with an installed `warpbench` command. */
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { formatCommand } from '../core/process/quoting';
import { readPng } from '../testing/png';

const COMMAND_TIMEOUT_MS = 10 * 60_000;
const eventually = expect.configure({ timeout: 60_000 });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function tryInstalled(command: string, folder: string): Promise<void> {
  fs.mkdirSync(folder);
  const config = path.join(folder, 'config');
  const env = { ...process.env, WARPBENCH_CONFIG: config, WARPBENCH_CACHE: path.join(folder, 'cache') };
  // Through a shell, since on Windows the command is a batch file.
  const warpbench = (args: string[], changes = {}) =>
    execSync(formatCommand({ program: command, args }, process.platform), {
      cwd: folder,
      env: { ...env, ...changes },
      timeout: COMMAND_TIMEOUT_MS,
    });

  const noDisplay = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  warpbench(['new', 'julia', 'first'], noDisplay);
  warpbench(['new', 'heat', 'second'], noDisplay);
  warpbench(['run', 'first', '--device', 'cpu', '--frames', 'frames'], noDisplay);
  const picture = readPng(path.join(folder, 'frames', 'frame-00000.png'));
  const middleRow = Array.from({ length: picture.width }, (_, x) =>
    picture
      .at(x, picture.height / 2)
      .slice(0, 3)
      .join(),
  );
  assert.deepEqual([...new Set(middleRow)], ['0,0,0', '255,0,0'], 'The Julia set is red on black.');

  // Elsewhere Chromium's lock is a link that names the app's process, by which it is closed again.
  if (process.platform === 'win32') return;
  const runningApp = () =>
    Number(
      fs
        .readlinkSync(path.join(config, 'electron', 'SingletonLock'))
        .split('-')
        .at(-1),
    );
  const state = path.join(config, 'state.json');
  const opened = (name: string) =>
    eventually
      .poll(() => fs.existsSync(state) && fs.readFileSync(state, 'utf8').includes(path.join(folder, name)))
      .toBe(true);
  warpbench(['first']);
  const app = runningApp();
  try {
    await opened('first');
    warpbench(['second']);
    await opened('second');
    assert.equal(runningApp(), app, 'The second start did not go to the running app.');
  } finally {
    process.kill(app);
  }
  await eventually.poll(() => isRunning(app)).toBe(false);
}
