import { constants, setPriority } from 'node:os';

/** Compilers inherit it. A child would otherwise have the raised priority of Electron's main thread. */
export function yieldToTyping(processId: number | undefined): void {
  try {
    // Zero would name this process.
    if (processId) setPriority(processId, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or runs at a lower priority still.
  }
}
