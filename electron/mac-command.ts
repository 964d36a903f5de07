import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { app, dialog } from 'electron';
import { configPath } from '../core/paths';
import { writeAtomically } from '../core/text/text-file';
import { t } from '../protocol/i18n';

const LINK = '/usr/local/bin/warpbench';
const MAKE_LINK = `on run argv
  do shell script "mkdir -p /usr/local/bin && ln -sf " & quoted form of item 1 of argv & " ${LINK}" with administrator privileges
end run`;

/** A disk image has no installer to put the command on the path, so the app offers to, once. */
export async function offerCommand(): Promise<void> {
  if (process.platform !== 'darwin' || !app.isPackaged || !app.isInApplicationsFolder()) return;
  const offered = configPath('command-offered');
  if (existsSync(LINK) || existsSync(offered)) return;
  await writeAtomically(offered, new Uint8Array());
  const { response } = await dialog.showMessageBox({
    message: t`Add the warpbench command to your terminal?`,
    detail: t`This makes the link ${LINK}, for which macOS asks for your password.`,
    buttons: [t`Add`, t`Skip`],
    cancelId: 1,
  });
  if (response !== 0) return;
  const command = path.join(process.resourcesPath, 'bin', 'warpbench');
  await promisify(execFile)('/usr/bin/osascript', ['-e', MAKE_LINK, command]);
}
