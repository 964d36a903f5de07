import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hasDisplay } from '../cli/app/display';
import { appCommand } from '../cli/app/start-app';
import { startFailure } from '../cli/app/start-failure';
import { inheritedEnvironment } from '../core/toolchain/environment';
import { repositoryRoot, runProgram, runScript } from './run-script';

function renderSample(): number {
  console.error('There is no display for a window (DISPLAY is not set), so Warpbench will draw its sample to a file.');
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'warpbench-'));
  const [project, frames] = [path.join(folder, 'julia'), path.join(folder, 'frames')];
  const cli = (...args: string[]) =>
    runProgram(process.execPath, [path.join(repositoryRoot, 'dist', 'cli.cjs'), ...args]);
  const status = cli('new', 'julia', project) || cli('run', project, '--frames', frames);
  if (status === 0) console.log(`The Julia set is in ${path.join(frames, 'frame-00000.png')}`);
  return status;
}

const given = process.argv.slice(2);

/** Unlike `warpbench`, stays in the foreground and shows what the app prints. */
async function openWindow(): Promise<number> {
  const { program, args } = appCommand();
  const app = spawn(program, [...args, ...given], {
    env: inheritedEnvironment(),
    // npm moves to the package root, but a relative PATH is meant from where the command was typed.
    cwd: process.env.INIT_CWD,
    stdio: ['inherit', 'inherit', 'pipe'],
  });
  let log = '';
  app.stderr.on('data', (chunk: Buffer) => (log += chunk.toString())).pipe(process.stderr);
  await once(app, 'close');
  if (app.exitCode !== 0) throw startFailure(log, program);
  return 0;
}

await runScript(hasDisplay() || given.length > 0 ? openWindow : renderSample);
