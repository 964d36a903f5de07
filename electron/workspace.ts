import { existsSync } from 'node:fs';
import type { BrowserWindow } from 'electron';
import { UserError } from '../core/user-error';
import { EVENT_CHANNEL } from '../protocol/bridge';
import type { Events } from '../protocol/contract';
import type { DiskChange } from '../protocol/files';
import { t } from '../protocol/i18n';
import { DiskWatcher } from './files/disk-watcher';
import { FileAccess } from './files/file-access';
import { SessionStore } from './session-store';
import { Signal } from './signal';
import type { UserState } from './user-state';

/** One folder in one page load. Whatever it owns ends when the window closes, reloads or opens another folder. */
export class Workspace {
  readonly diskChanged = new Signal<DiskChange[]>();
  readonly trustChanged = new Signal<boolean>();
  readonly access: FileAccess;
  readonly session: SessionStore;
  readonly watcher: DiskWatcher;

  private readonly lifetime = new AbortController();
  private readonly disposers: (() => unknown)[] = [];
  /** Undefined once the page has taken them. */
  private firstFiles?: string[] = [];
  private announceReady = () => {};
  private readonly ready = new Promise<void>((resolve) => (this.announceReady = resolve));

  constructor(
    readonly folder: string,
    readonly window: BrowserWindow,
    readonly userState: UserState,
  ) {
    this.access = new FileAccess(folder, () => this.trusted);
    this.session = new SessionStore(folder, (message) => this.warn(message));
    this.watcher = new DiskWatcher(
      folder,
      (changes) => this.diskChanged.emit(changes),
      (error) => this.warn(t`Changes on disk will show only when you return to this window. ${error.message}`),
    );
    this.own(() => this.watcher.dispose());
    this.diskChanged.subscribe((changes) => this.send('files.changed', changes));
  }

  /** Aborted when the workspace ends. */
  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  get trusted(): boolean {
    return this.userState.current.trustedFolders.includes(this.folder);
  }

  /** Call before starting any program for this folder. */
  requireTrust(): void {
    if (this.trusted) return this.requireFolder();
    throw new UserError('untrusted', t`Nothing is built or run in this folder until you trust it.`, {
      fix: t`Click "Restricted" in the status bar.`,
    });
  }

  requireFolder(): void {
    if (existsSync(this.folder)) return;
    throw new UserError('not-found', t`The open folder has been deleted or moved.`, {
      file: this.folder,
      fix: t`Save the open files to restore it, or open another folder.`,
    });
  }

  async setTrust(trusted: boolean): Promise<void> {
    const saved = this.userState.setTrust(this.folder, trusted);
    this.trustChanged.emit(trusted);
    this.send('workspace.trustChanged', { trusted });
    await saved;
  }

  send<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    if (!this.signal.aborted && !this.window.isDestroyed()) this.window.webContents.send(EVENT_CHANNEL, name, payload);
  }

  /** For what a page that is still loading would miss. */
  sendWhenReady<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    void this.ready.then(() => this.send(name, payload));
  }

  markReady(): void {
    this.announceReady();
  }

  /** Shows a notification, once the page is ready for it. */
  warn(message: string): void {
    this.sendWhenReady('window.warning', { message });
  }

  /** Opens a tab, once the page is ready for it. The file may be outside the folder. */
  openFile(file: string): void {
    this.access.allow(file);
    if (this.firstFiles) this.firstFiles.push(file);
    else this.sendWhenReady('workspace.openFile', { path: file });
  }

  /** The files that the page should start with. */
  takeFirstFiles(): string[] {
    const files = this.firstFiles ?? [];
    this.firstFiles = undefined;
    return files;
  }

  /** Runs `dispose` when the workspace ends. The window waits for a promise that it returns. */
  own(dispose: () => unknown): void {
    if (this.signal.aborted) void dispose();
    else this.disposers.push(dispose);
  }

  async dispose(): Promise<void> {
    this.lifetime.abort();
    const outcomes = await Promise.allSettled(this.disposers.splice(0).map(async (dispose) => dispose()));
    for (const outcome of outcomes) if (outcome.status === 'rejected') console.error(outcome.reason);
  }
}
