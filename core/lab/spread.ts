/** Shares a sweep's variants among Slurm jobs. Jobs join as they start, and those still waiting at the end are cancelled. */
import type { Place, Rig } from './rig';
import { Runner } from './runner';

export interface Spread<Item> {
  items: Item[];
  /** Besides the rig's own. */
  moreJobs: number;
  /** Readies a further job's device, as the rig's own has been. */
  warm: (runner: Runner) => Promise<unknown>;
  /** Rejects only if the work is cancelled or the job is lost. */
  work: (item: Item, runner: Runner, place: Place) => Promise<void>;
  signal: AbortSignal;
}

export async function spread<Item>(rig: Rig, { items, moreJobs, warm, work, signal }: Spread<Item>): Promise<void> {
  const left = [...items];
  const enough = new AbortController();
  async function drain(runner: Runner, place: Place): Promise<void> {
    for (let item = left.shift(); item; item = left.shift()) {
      signal.throwIfAborted();
      await work(item, runner, place).catch((error: unknown) => {
        left.push(item);
        throw error;
      });
    }
  }
  async function help(): Promise<void> {
    const place = await rig.openPlace(AbortSignal.any([signal, enough.signal]));
    const runner = new Runner(place.host);
    try {
      // Times from different models cannot be compared.
      if (place.gpus?.[0]?.name !== rig.place.gpus?.[0]?.name || left.length === 0) return;
      await warm(runner);
      await drain(runner, place);
    } finally {
      await runner.close();
      await place.close();
    }
  }
  // A job that is refused or preempted only leaves more for the others.
  const helpers = Promise.allSettled(Array.from({ length: Math.min(moreJobs, items.length - 1) }, help));
  await drain(rig.runner, rig.place).finally(() => {
    left.length = 0;
    enough.abort();
    return helpers;
  });
  await drain(rig.runner, rig.place);
}
