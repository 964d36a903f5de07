import { setTimeout as delay } from 'node:timers/promises';
import type { Inspector, Site } from '../../core/run/site';
import { tracer } from '../../core/trace/tracer';
import { asUserError } from '../../core/user-error';
import type { Moment } from '../../protocol/trace';
import type { HeldTrace } from './held-trace';
import { lendSite } from './lent-site';

export interface TracedRun {
  held: HeldTrace;
  target: string;
  wasStopped: boolean;
}

const FIRST_LOOK_MS = 300;
const SLOWDOWN = 1.3;

/**
 * Runs a traced program again for an allocation's contents. One that had to be stopped is watched until it has given
 * them. Any other runs to its end, since it may be writing files.
 */
export async function capturer(
  { held, target, wasStopped }: TracedRun,
  moment: Moment,
  onCaptured: (isRunning: boolean) => void,
): Promise<Inspector<void>> {
  const options = { target, snapshot: await held.ask('requestFor', [moment]) };
  const inspector = tracer(options);
  const ended = new AbortController();
  let watching = Promise.resolve(false);

  function capture(site: Site, status: number | null): Promise<void> {
    const loan = lendSite(site);
    return held.ask('capture', [loan, options, status, moment], [loan.port]);
  }

  async function watch(site: Site): Promise<boolean> {
    for (let restMs = FIRST_LOOK_MS; ; restMs *= SLOWDOWN) {
      try {
        await delay(restMs, undefined, ended);
        await capture(site, null);
        onCaptured(true);
        return true;
      } catch (error) {
        // Any other failure comes up again, and is reported, once the program has ended.
        if (asUserError(error)?.code !== 'no-snapshot') return false;
      }
    }
  }

  return {
    ...inspector,
    command(run, site) {
      if (wasStopped) watching = watch(site);
      return inspector.command(run, site);
    },
    async read(site, status) {
      ended.abort();
      if (await watching) return;
      await capture(site, status);
      onCaptured(false);
    },
  };
}
