import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { installedPath } from '../../core/paths';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';

/**
 * The window's terminals need node-pty, which npm compiles on Linux. It is optional, so that the command line also
 * installs where that fails.
 */
export function prepareTerminalModule(): void {
  const require = createRequire(installedPath('package.json'));
  try {
    require('node-pty');
  } catch {
    throw new UserError('no-app', t`The window needs node-pty, which npm did not build.`, {
      fix: t`Install Python, make and a C++ compiler, and install Warpbench again with --allow-scripts=node-pty.`,
    });
  }
  // Its helper for macOS is published without permission to execute.
  const folder = path.dirname(require.resolve('node-pty/package.json'));
  const helper = path.join(folder, 'prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
  if (fs.existsSync(helper) && !(fs.statSync(helper).mode & 0o100)) fs.chmodSync(helper, 0o755);
}
