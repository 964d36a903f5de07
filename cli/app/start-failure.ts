import fs from 'node:fs';
import path from 'node:path';
import { quoteForShell } from '../../core/process/quoting';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';

function sandboxFix(program: string): string {
  const helper = path.join(path.dirname(program), 'chrome-sandbox');
  return fs.existsSync(helper)
    ? t`Run this once: sudo chown root ${quoteForShell(helper)} && sudo chmod 4755 ${quoteForShell(helper)}`
    : t`Install the deb instead, or give the AppImage the AppArmor profile in docs/install.md.`;
}

/** Why the app ended, from what it wrote to its standard error. */
export function startFailure(log: string, program: string): UserError {
  if (/SUID sandbox helper|No usable sandbox/.test(log)) {
    return new UserError('no-sandbox', t`This system does not let the window set up Chromium's sandbox.`, {
      fix: sandboxFix(program),
    });
  }
  const library = /error while loading shared libraries: ([^:]+)/.exec(log)?.[1];
  if (library) {
    return new UserError('no-app', t`The window needs ${library}, which is not installed.`, {
      fix: t`On Debian and Ubuntu: sudo apt install libgtk-3-0 libnss3 libgbm1 libx11-xcb1 libasound2`,
    });
  }
  return new UserError('no-app', `${t`The app ended with an error.`}\n${log.trim().split('\n').slice(-10).join('\n')}`);
}
