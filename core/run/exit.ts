import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { RunCommand } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';

/** The status counts only if no signal ended the process. */
export interface Exit {
  status: number;
  signal: NodeJS.Signals | null;
}

const CRASHES: Partial<Record<NodeJS.Signals, string>> = {
  SIGSEGV: t`it used memory that is not its own. A device pointer read on the host does this`,
  SIGBUS: t`it used memory that is not its own`,
  SIGFPE: t`it divided a whole number by zero`,
  SIGABRT: t`it aborted`,
  SIGILL: t`it reached an illegal instruction. A function that should return a value and does not can do this`,
};

/** As a shell reports a program that a signal ended. */
export const statusOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

export function describeSignal(signal: NodeJS.Signals): string {
  const cause = CRASHES[signal];
  return cause ? t`The program crashed (${signal}): ${cause}.` : t`The program was ended by ${signal}.`;
}

/** Starting in a missing folder otherwise fails as if the program itself were missing. */
export function checkWorkingDirectory({ workingDirectory }: RunCommand): void {
  if (existsSync(workingDirectory)) return;
  throw new UserError('missing-folder', t`The working directory ${workingDirectory} does not exist.`, {
    fix: t`Create it, or change "run.workingDirectory".`,
  });
}
