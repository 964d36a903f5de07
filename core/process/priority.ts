import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

/** Compilers inherit it. A child would otherwise have the raised priority of Electron's main thread. */
export function yieldToTyping(processId: number | undefined): void {
  try {
    // Zero would name this process.
    if (processId) setPriority(processId, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or runs at a lower priority still.
  }
}

/** Linux takes one change so often from users other than root. */
const SESSION_CHANGE_MS = 100;

/** Linux may share time between sessions, whatever the priority of their processes, and a detached child leads a new one. */
export function keepLowPriority(detached: ChildProcess): void {
  if (process.platform !== 'linux' || getPriority() <= 0 || (detached.exitCode ?? detached.signalCode) !== null) return;
  try {
    writeFileSync(`/proc/${detached.pid}/autogroup`, String(getPriority()));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN')
      setTimeout(keepLowPriority, SESSION_CHANGE_MS, detached).unref();
  }
}
