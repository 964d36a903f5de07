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

/** Tools run in process groups of their own, which Ctrl+C does not reach, so the work has to end them. */
export async function cancellable<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const cancel = (signal: NodeJS.Signals) => controller.abort(new Cancelled(signal));
  for (const signal of STOP_SIGNALS) process.on(signal, cancel);
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, cancel);
  }
}
