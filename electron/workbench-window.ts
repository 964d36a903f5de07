import type { BrowserWindow } from 'electron';
import { REQUEST_CHANNEL, type Reply } from '../protocol/bridge';
import type { Events } from '../protocol/contract';
import { t } from '../protocol/i18n';
import { createBrowserWindow, rememberBounds } from './browser-window';
import type { Target } from './launch-target';
import { PAGE_URL } from './security';
import type { UserState } from './user-state';
import type { WindowHost } from './window-host';
import { Workspace } from './workspace';

/** How long a page may take to store its edits before the window closes without it. */
const CLOSE_TIMEOUT_MS = 5000;
/** A page that dies again this soon would otherwise be reloaded for ever. */
const CRASH_LOOP_MS = 5000;

/** A window and the workspace that it shows at present. */
export class WorkbenchWindow implements WindowHost {
  workspace: Workspace;
  private answer?: Promise<(name: unknown, params: unknown) => Promise<Reply>>;
  private readonly window: BrowserWindow;
  private closeTimer?: NodeJS.Timeout;
  private lastCrashAt = 0;
  private isLoading = true;

  constructor(
    target: Target,
    private readonly userState: UserState,
    private readonly windows: Set<WorkbenchWindow>,
  ) {
    this.window = createBrowserWindow(userState);
    this.workspace = this.load(target);
    windows.add(this);

    const page = this.window.webContents;
    page.ipc.handle(REQUEST_CHANNEL, ({ senderFrame }, name: unknown, params: unknown) => {
      if (senderFrame !== page.mainFrame || senderFrame.url !== PAGE_URL) throw new Error('Unknown sender.');
      // What the outgoing page still says is about its own folder, not the next one.
      if (this.isLoading)
        return { ok: false, failure: { code: 'closed', message: t`The folder was closed.`, details: {} } };
      // Loaded now, while the page is busy with its own scripts, and not before the window opens.
      const { workspace } = this;
      this.answer ??= import('./handlers').then(({ answerFor }) => answerFor(workspace, this));
      return this.answer.then((answer) => answer(name, params));
    });
    page.on('did-navigate', () => (this.isLoading = false));
    page.on('render-process-gone', () => void this.recover());
    this.window.on('close', (event) => {
      event.preventDefault();
      clearTimeout(this.closeTimer);
      this.closeTimer = setTimeout(() => this.answerClose(true), page.isCrashed() ? 0 : CLOSE_TIMEOUT_MS);
      this.workspace.sendWhenReady('window.closing', null);
    });
  }

  /** Brings the window forward, with the file if there is one. */
  reveal(file?: string): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
    if (file) this.workspace.openFile(file);
  }

  async open(target: Target): Promise<void> {
    // Two windows on one folder would overwrite each other's backups.
    const owner = [...this.windows].find(({ workspace }) => workspace.folder === target.folder);
    if (owner) owner.reveal(target.file);
    else await this.replaceWorkspace(target);
  }

  answerClose(close: boolean): void {
    clearTimeout(this.closeTimer);
    if (!close || !this.windows.delete(this)) return;
    const remembered = rememberBounds(this.window, this.userState);
    void Promise.allSettled([remembered, this.workspace.dispose()]).then(() => this.window.destroy());
  }

  broadcast<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    for (const { workspace } of this.windows) workspace.send(name, payload);
  }

  private load({ folder, file }: Target): Workspace {
    this.answer = undefined;
    const workspace = new Workspace(folder, this.window, this.userState);
    if (file) workspace.openFile(file);
    this.userState.markRecent(folder).catch(console.error);
    this.window.loadURL(PAGE_URL).catch(console.error);
    return workspace;
  }

  private async replaceWorkspace(target: Target): Promise<void> {
    this.isLoading = true;
    await this.workspace.dispose();
    if (!this.window.isDestroyed()) this.workspace = this.load(target);
  }

  private async recover(): Promise<void> {
    if (!this.windows.has(this)) return;
    if (Date.now() - this.lastCrashAt < CRASH_LOOP_MS) return this.answerClose(true);
    this.lastCrashAt = Date.now();
    await this.replaceWorkspace({ folder: this.workspace.folder });
    this.workspace.warn(t`The window stopped unexpectedly and was reloaded. Unsaved edits were restored from backup.`);
  }
}
