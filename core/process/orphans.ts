/**
 * A process that is killed outright cannot end its children, so a shell waits for its end and does that.
 * On Windows, Node's job object does.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';

/** Each line replaces the list. The input ends when the process does, however that comes about. */
const WATCH = 'while read -r line; do pids=$line; done; for pid in $pids; do kill -9 -$pid || kill -9 $pid; done';

const running = new Set<number>();
let watcher: Socket | undefined;

function startWatcher(): Socket {
  const shell = spawn('/bin/sh', ['-c', WATCH], { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  const input = shell.stdin as Socket;
  const forget = () => watcher === input && (watcher = undefined);
  shell.on('error', forget).on('exit', forget).unref();
  return input.on('error', forget).unref();
}

function sendList(): void {
  watcher ??= startWatcher();
  watcher.write(`${[...running].join(' ')}\n`);
}

/** Until the function that this returns is called, `pid` ends with this process. So does its group, if it leads one. */
export function tieProcess(pid: number | undefined): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {};
  running.add(pid);
  sendList();
  return () => running.delete(pid) && sendList();
}

/** The watcher starts first, or the child would be unwatched for as long as that takes. */
export function startTied<Child extends ChildProcess>(start: () => Child): Child {
  if (process.platform !== 'win32') watcher ??= startWatcher();
  const child = start();
  return child.once('exit', tieProcess(child.pid));
}
