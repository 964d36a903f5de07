/** A Slurm job is one more shell, started by srun. Its channels are job steps, so nodes need share only files. */
import { setTimeout } from 'node:timers/promises';
import { t } from '../../../protocol/i18n';
import type { Settings } from '../../../protocol/properties';
import type { QueueListener, QueueState } from '../../../protocol/remote';
import { UserError } from '../../user-error';
import type { Connection } from './connection';
import { runOn, spawnOn } from './run-on';
import { sessionScript } from './session-scripts';
import { Shell, type Channel } from './shell';

export interface Job {
  shell: Shell;
  id: string;
  /** Gives the job's resources back. */
  close(): Promise<void>;
}

/** The controller is shared by everybody, so it is asked less and less often. */
const POLL_MS = { first: 500, most: 15_000 };

export function srunOptions(settings: Settings): string[] {
  const given = (option: string, value: string) => (value ? [`--${option}=${value}`] : []);
  const { 'slurm.gpus': gpus, 'slurm.gpuType': type, 'slurm.options': own } = settings;
  const asksForGpus = own.some((option) => /^(--gres|--gpus|-G)/.test(option));
  return [
    ...given('partition', settings['slurm.partition']),
    ...given('account', settings['slurm.account']),
    ...given('time', settings['slurm.time']),
    ...given('gres', gpus > 0 && !asksForGpus ? ['gpu', type, gpus].filter(Boolean).join(':') : ''),
    ...own,
  ];
}

function jobFailure(host: string, log: string, id: string | undefined): UserError {
  const said = log.split('\n').filter((line) => line && !/queued and waiting|has been allocated/.test(line));
  const [message, fix] = id
    ? [
        t`Slurm ended job ${id} on ${host}.`,
        /TIME LIMIT/.test(log) ? t`Raise "slurm.time".` : t`"sacct -j ${id}" there tells more.`,
      ]
    : [t`Slurm did not start the job on ${host}.`, t`Check the Slurm properties. "sinfo" there lists the partitions.`];
  return new UserError(id ? 'slurm-ended' : 'slurm-refused', [message, ...said.slice(0, 4)].join('\n'), { fix });
}

async function watchQueue(login: Shell, id: string, report: (state: Partial<QueueState>) => void, signal: AbortSignal) {
  const command = { program: 'squeue', args: ['--noheader', `--jobs=${id}`, '--format=%T|%r|%S'] };
  for (let waitMs = POLL_MS.first; ; waitMs = Math.min(2 * waitMs, POLL_MS.most)) {
    const [, reason, start] = /^PENDING\|(.*)\|(.*)$/m.exec((await runOn(login, command, { signal })).log) ?? [];
    if (reason)
      report({
        reason: reason === 'None' ? undefined : reason,
        start: /^\d/.test(start ?? '') ? start?.replace('T', ' ') : undefined,
      });
    await setTimeout(waitMs, undefined, { signal });
  }
}

/** Resolves once the job runs. Aborting before that takes it out of the queue. */
export async function startJob(
  { shell: login, folder }: Connection,
  options: string[],
  { signal, onQueue }: { signal?: AbortSignal; onQueue?: QueueListener } = {},
): Promise<Job> {
  signal?.throwIfAborted();
  const { host } = login;
  const srunOf = (own: string[], script: string) => ({
    program: 'srun',
    args: ['--nodes=1', ...own, '--ntasks=1', '--unbuffered', '/bin/sh', '-c', script],
    workingDirectory: folder,
    environment: {},
  });
  const srun = spawnOn(login, srunOf(['--job-name=warpbench', ...options], sessionScript()), { isJob: true });
  const waiting = new AbortController();
  let [queuedId, runningId]: (string | undefined)[] = [];
  let step: string[] = [];
  const shell = new Shell(host, {
    ...srun,
    explain: (log) => jobFailure(host, log, runningId),
    openChannel: (script): Channel => spawnOn(login, srunOf(step, script)),
    onLog(log) {
      const job = /job (\d+) queued/.exec(log)?.[1];
      if (!job || queuedId || waiting.signal.aborted) return;
      queuedId = job;
      const report = (state: Partial<QueueState>) => onQueue?.({ host, job, phase: 'waiting', ...state });
      watchQueue(login, job, report, waiting.signal).catch(() => {});
    },
  });
  void shell.ended.then(() => {
    const job = runningId ?? queuedId;
    if (job) onQueue?.({ host, job, phase: 'ended' });
  });
  const cancel = () => srun.kill('SIGTERM');
  signal?.addEventListener('abort', cancel);
  const { job: id, node } = await shell.ready.finally(() => {
    waiting.abort();
    signal?.removeEventListener('abort', cancel);
    signal?.throwIfAborted();
  });
  runningId = id;
  // Such a step claims nothing of what the job has.
  step = [`--jobid=${id}`, `--nodelist=${node}`, '--overlap', '--gres=none', '--mem=0', '--quiet'];
  onQueue?.({ host, job: id, phase: 'running', node });
  return { shell, id, close: () => shell.close() };
}
