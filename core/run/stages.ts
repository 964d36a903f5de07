/** Some work takes several runs, and only the end of one tells whether another is needed. */
import { statusOfSignal } from './exit';
import type { Inspector } from './site';

export interface Stage<Report> {
  /** All that is known so far. */
  report: Report;
  /** Runs the program again under this. */
  next?: StagedInspector<Report>;
}

export type StagedInspector<Report> = Inspector<Stage<Report>>;

/** The user has ended the run, and wants no other. */
export const isInterruption = (status: number | null): boolean =>
  status === null || (['SIGINT', 'SIGTERM', 'SIGHUP'] as const).some((name) => statusOfSignal(name) === status);
