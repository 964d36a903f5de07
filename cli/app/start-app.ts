import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { runningAppImage } from '../../core/app-image';
import { cachePath, installedPath } from '../../core/paths';
import { inheritedEnvironment } from '../../core/toolchain/environment';
import { UserError } from '../../core/user-error';
import { ANNOUNCE_SWITCH, STARTED_LINE } from '../../protocol/app-start';
import type { Command } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { hasDisplay } from './display';
import { provideElectron, userFlags } from './electron-binary';
import { startFailure } from './start-failure';
import { prepareTerminalModule } from './terminal-module';

/** What starts the window, however Warpbench was installed. Paths to open may follow. */
export function appCommand(): Command {
  if (!hasDisplay()) {
    throw new UserError('no-display', t`There is no display for a window.`, {
      fix: t`Use "warpbench run PATH --frames DIR" to save the pictures as files.`,
    });
  }
  // This process's mount of an AppImage ends with it, so the app needs one of its own.
  const image = runningAppImage(process.execPath);
  if (image) return { program: image, args: ['--window', ...userFlags] };
  if (process.versions.electron) return { program: process.execPath, args: userFlags };
  prepareTerminalModule();
  const { executable, flags } = provideElectron();
  return { program: executable, args: [...flags, installedPath()] };
}

/** Leaves the app running by itself. Resolves once it has a window, or has handed the paths to the one that has. */
export async function startApp(paths: string[]): Promise<void> {
  const { program, args } = appCommand();
  const logFile = cachePath('app.log');
  fs.mkdirSync(path.dirname(logFile), { recursive: true });
  const log = fs.openSync(logFile, 'a');
  const logStart = fs.fstatSync(log).size;
  const child = spawn(program, [...args, `--${ANNOUNCE_SWITCH}`, ...paths], {
    env: inheritedEnvironment(),
    detached: true,
    stdio: ['ignore', 'pipe', log],
  });
  fs.closeSync(log);
  const started = await new Promise<boolean>((resolve, reject) => {
    child.stdout?.on('data', (chunk: Buffer) => chunk.includes(STARTED_LINE) && resolve(true));
    child.on('error', reject).on('exit', (status) => resolve(status === 0));
  });
  child.stdout?.destroy();
  child.unref();
  if (!started) throw startFailure(fs.readFileSync(logFile).toString('utf8', logStart), program);
}
