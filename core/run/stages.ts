/** Some work takes several runs, and only one run tells whether another is needed. */
import { setTimeout } from 'node:timers/promises';
import { t } from '../../protocol/i18n';
import { statusOfSignal } from './exit';
import type { Inspector, Site } from './site';

export interface Stage<Report> {
  /** All that is known so far. */
  report: Report;
  /** Builds and runs the program again under this. */
  next?: StagedInspector<Report>;
}

export interface StagedInspector<Report> extends Inspector<Stage<Report>> {
  /** Asked now and then during the run. True if the rest of it would show nothing more. */
  hasEnough?(site: Site): Promise<boolean>;
}

/** Thrown by `command` to go on to the next stage without a run. */
export class SkippedRun<Report> extends Error {
  constructor(readonly stage: Required<Stage<Report>>) {
    super(t`The run was skipped.`);
  }
}

/** The user has ended the run, and wants no other. */
export const isInterruption = (status: number | null): boolean =>
  status === null || (['SIGINT', 'SIGTERM', 'SIGHUP'] as const).some((name) => statusOfSignal(name) === status);

const POLL_MS = 4000;

/** Calls `stop` once the inspector has had enough, unless the run is over or `isCurrent` denies it. */
export function endingEarly<Report>(
  inspector: StagedInspector<Report>,
  stop: () => void,
  isCurrent = () => true,
): StagedInspector<Report> {
  let isOver = false;
  const goesOn = () => !isOver && isCurrent();
  async function watch(site: Site): Promise<void> {
    await setTimeout(POLL_MS, undefined, { ref: false });
    if (!goesOn()) return;
    // A site that does not answer is lost, which the run itself reports.
    const hasEnough = await inspector.hasEnough?.(site).catch(() => undefined);
    if (hasEnough === false) void watch(site);
    else if (hasEnough && goesOn()) stop();
  }
  return {
    ...inspector,
    async command(run, site) {
      const command = await inspector.command(run, site);
      if (inspector.hasEnough) void watch(site);
      return command;
    },
    read(site, status) {
      isOver = true;
      return inspector.read(site, status);
    },
  };
}
