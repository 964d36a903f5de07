import { statusOfSignal } from '../core/run/exit';
import { t } from '../protocol/i18n';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export class Cancelled extends Error {
  readonly status: number;

  constructor(signal: NodeJS.Signals) {
    super(t`Cancelled.`);
    this.status = statusOfSignal(signal);
  }
}

/** Calls `listener` once for each of them, until the function that this returns is called. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of STOP_SIGNALS) {
    // `atomically` listens once, and sends the signal again. A program may take that for a second Ctrl+C.
    const echoes = (process.rawListeners(signal) as (() => void)[]).filter((other) => 'listener' in other);
    process.on(signal, listener);
    for (const echo of echoes) process.off(signal, echo);
  }
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, listener));
}

/** Tools run in process groups of their own, which Ctrl+C does not reach, so the work has to end them. */
export async function cancellable<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stopListening = onStopSignal((signal) => controller.abort(new Cancelled(signal)));
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    stopListening();
  }
}
