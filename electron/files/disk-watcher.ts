import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { subscribe, type AsyncSubscription, type BackendType } from '@parcel/watcher';
import pLimit from 'p-limit';
import type { DiskChange } from '../../protocol/files';

/** Left to choose, the library first tries to start a `watchman` program. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: 'inotify',
  darwin: 'fs-events',
  win32: 'windows',
};

const POLL_INTERVAL_MS = 1000;
/** A checkout may change every file at once, and listeners take a few microseconds over each. */
const CHANGES_AT_ONCE = 5000;

type Listener = (now: Stats, before: Stats) => void;

/** Reports changes below a folder, and polls single files anywhere. */
export class DiskWatcher {
  private subscription: Promise<AsyncSubscription | void> = Promise.resolve();
  private readonly inOrder = pLimit(1);
  private readonly polled = new Map<string, Listener>();

  constructor(
    private readonly folder: string,
    private readonly onChange: (changes: DiskChange[]) => void,
    private readonly onError: (error: Error) => void,
  ) {
    this.subscribe();
    // A subscription ends with its folder, which a checkout or an unpacked archive may then put back.
    this.listen(folder, (now, before) => {
      if (now.nlink === 0) return onChange([{ path: folder, type: 'delete' }]);
      if (before.nlink > 0 && now.ino === before.ino && now.birthtimeMs === before.birthtimeMs) return;
      this.subscribe();
      void this.subscription.then(() => onChange([{ path: folder, type: 'create' }]));
    });
  }

  poll(file: string): void {
    this.listen(file, (now) => this.onChange([{ path: file, type: now.nlink === 0 ? 'delete' : 'update' }]));
  }

  async dispose(): Promise<void> {
    for (const [file, listener] of this.polled) unwatchFile(file, listener);
    await this.unsubscribe();
  }

  private listen(file: string, listener: Listener): void {
    if (this.polled.has(file)) return;
    this.polled.set(file, listener);
    watchFile(file, { interval: POLL_INTERVAL_MS, persistent: false }, listener);
  }

  private async report(changes: DiskChange[]): Promise<void> {
    for (let start = 0; start < changes.length; start += CHANGES_AT_ONCE) {
      if (start > 0) await setImmediate();
      this.onChange(changes.slice(start, start + CHANGES_AT_ONCE));
    }
  }

  private subscribe(): void {
    const { folder, onError } = this;
    const onChange = (changes: DiskChange[]) => void this.inOrder(() => this.report(changes)).catch(onError);
    const options = { backend: BACKENDS[process.platform], ignore: ['.git', 'node_modules'] };
    this.subscription = this.unsubscribe()
      .then(() => subscribe(folder, (error, changes) => (error ? onError(error) : onChange(changes)), options))
      .catch(onError);
  }

  /** It fails if the folder has gone. */
  private unsubscribe(): Promise<void> {
    return this.subscription.then((current) => current?.unsubscribe()).catch(() => {});
  }
}
