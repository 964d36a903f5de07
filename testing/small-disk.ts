import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { ignoringFailure } from '../core/ignoring-failure';

const NAMESPACE = ['--user', '--map-current-user', '--keep-caps', '--mount'];

export const hasMountNamespaces =
  process.env.CI === 'true' || spawnSync('unshare', [...NAMESPACE, 'true']).status === 0;

/** A real file system over `folder`, seen only by programs that are started with `enter`. It binds root too. */
export async function mountSmallDisk(folder: string, megabytes: number) {
  fs.mkdirSync(folder, { recursive: true });
  const script = 'while read -r options; do mount -t tmpfs -o "$options" none "$0"; echo $?; done';
  const holder = spawn('unshare', [...NAMESPACE, 'sh', '-c', script, folder], { stdio: ['pipe', 'pipe', 'inherit'] });
  async function mount(options: string): Promise<void> {
    holder.stdin.write(`${options}\n`);
    const [status] = await once(holder.stdout, 'data');
    if (Number(status) !== 0) throw new Error(`Cannot mount with ${options}.`);
  }
  await mount(`size=${megabytes}m`);
  /** How the test itself reaches a file on the disk. */
  const outside = (name: string) => `/proc/${holder.pid}/root${path.resolve(folder, name)}`;
  const filler = outside('.filler');
  return {
    outside,
    /** The words to put before a command. */
    enter: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    fill(freeBytes = 0) {
      ignoringFailure(() => fs.writeFileSync(filler, Buffer.alloc(megabytes * 1024 ** 2)));
      fs.truncateSync(filler, Math.max(0, fs.statSync(filler).size - freeBytes));
    },
    free: () => fs.rmSync(filler, { force: true }),
    setReadOnly: (isReadOnly: boolean) => mount(`remount,${isReadOnly ? 'ro' : 'rw'}`),
    unmount: () => void holder.stdin.end(),
  };
}
