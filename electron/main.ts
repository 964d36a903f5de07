// First, because other modules translate their constants as they load.
import { t } from '../protocol/i18n';
import './follow-system-language';
import { readFileSync, write } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog, Menu, nativeTheme } from 'electron';
import { z } from 'zod';
import { configPath, isInside } from '../core/paths';
import { ANNOUNCE_SWITCH, STARTED_LINE } from '../protocol/app-start';
import { describeFailure } from './failure';
import { defaultTarget, resolveTarget } from './launch-target';
import { offerCommand } from './mac-command';
import { lockDown } from './security';
import { UserState } from './user-state';
import { WorkbenchWindow } from './workbench-window';

// A second start sends its paths as ASCII. Sent as they are, a name with both a space and a Chinese character
// brings down the running app on Linux.
const packPaths = (paths: string[]) => ({ paths: paths.map(encodeURIComponent) });
const launchSchema = z.object({ paths: z.array(z.string().transform((packed) => decodeURIComponent(packed))) });

const windows = new Set<WorkbenchWindow>();
/** Warnings that arose while there was no window to show them. */
const heldWarnings: string[] = [];

function warn(message: string): void {
  const front = [...windows].at(-1);
  if (front) front.workspace.warn(message);
  else heldWarnings.push(message);
}

function pathArguments(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  // An unpackaged Electron is first told where the app is.
  const given = words.slice(process.defaultApp ? 1 : 0);
  // A file manager may name a file by its URL.
  return given.map((word) => (word.startsWith('file:///') ? fileURLToPath(word) : path.resolve(word)));
}

/** Shows each path in the window that already has it, or else in a new one. */
async function launch(paths: string[], userState: UserState): Promise<void> {
  for (const given of paths) {
    try {
      const target = await resolveTarget(given);
      const owner =
        [...windows].find(({ workspace }) => workspace.folder === target.folder) ??
        [...windows].find(({ workspace }) => target.file !== undefined && isInside(workspace.folder, target.file));
      (owner ?? new WorkbenchWindow({ folder: target.folder }, userState, windows)).reveal(target.file);
    } catch (error) {
      warn(t`Cannot open ${given}. ${describeFailure(error).message}`);
    }
  }
  const front = [...windows].at(-1) ?? new WorkbenchWindow(await defaultTarget(userState), userState, windows);
  if (paths.length === 0) front.reveal();
  heldWarnings.splice(0).forEach(warn);
}

async function start(paths: string[]): Promise<UserState> {
  const [userState] = await Promise.all([UserState.load(warn), lockDown()]);
  nativeTheme.themeSource = userState.current.theme;
  await launch(paths, userState);
  if (app.commandLine.hasSwitch(ANNOUNCE_SWITCH)) write(1, STARTED_LINE, () => {});
  offerCommand().catch((error: unknown) => warn(describeFailure(error).message));
  return userState;
}

// Set by scripts/package.ts for an Electron build whose GL libraries do not work.
const manifest = JSON.parse(readFileSync(path.join(app.getAppPath(), 'package.json'), 'utf8')) as {
  disableGpu?: boolean;
};
if (manifest.disableGpu) app.commandLine.appendSwitch('disable-gpu');

// The single-instance lock lives in this folder, so each configuration gets an instance of its own.
app.setPath('userData', configPath('electron'));
if (app.requestSingleInstanceLock(packPaths(pathArguments()))) {
  Menu.setApplicationMenu(null);
  const firstPaths = pathArguments();
  const started = start(firstPaths);
  const launchLater = (paths: string[]) =>
    void started.then((userState) => launch(paths, userState)).catch(console.error);
  app.on('second-instance', (_event, _argv, _folder, data) =>
    launchLater(launchSchema.safeParse(data).data?.paths ?? []),
  );
  app.on('open-file', (event, file) => {
    event.preventDefault();
    // The Finder names the file that it started the app for before the app is ready.
    if (app.isReady()) launchLater([file]);
    else firstPaths.push(file);
  });
  app.on('window-all-closed', () => app.quit());
  started.catch((error: unknown) => {
    const { message, details } = describeFailure(error);
    dialog.showErrorBox(t`Warpbench cannot start`, [message, details.file, details.fix].filter(Boolean).join('\n'));
    app.exit(1);
  });
} else {
  app.quit();
}
