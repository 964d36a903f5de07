/** A Slurm job is one more agent, started by srun. Frames and terminals go through it, so nodes need share only files. */
import { setTimeout } from 'node:timers/promises';
import type { Settings } from '../../../protocol/properties';
import type { QueueListener, QueueState } from '../../../protocol/remote';
import { UserError } from '../../user-error';
import { Agent } from './agent';
import type { Connection } from './connection';
import { runOn } from './run-on';

export interface Job {
  agent: Agent;
  id: string;
  /** Gives the job's resources back. */
  close(): Promise<void>;
}

/** The controller is shared by everybody, so it is asked less and less often. */
const POLL_MS = { first: 500, most: 15_000 };
const MAX_LOG_CHARACTERS = 2000;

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
        `Slurm ended job ${id} on ${host}.`,
        /TIME LIMIT/.test(log) ? 'Raise "slurm.time".' : `"sacct -j ${id}" there tells more.`,
      ]
    : [`Slurm did not start the job on ${host}.`, 'Check the Slurm properties. "sinfo" there lists the partitions.'];
  return new UserError(id ? 'slurm-ended' : 'slurm-refused', [message, ...said.slice(0, 4)].join('\n'), { fix });
}

async function watchQueue(login: Agent, id: string, report: (state: Partial<QueueState>) => void, signal: AbortSignal) {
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
  { agent: login, program, folder }: Connection,
  options: string[],
  { signal, onQueue }: { signal?: AbortSignal; onQueue?: QueueListener } = {},
): Promise<Job> {
  signal?.throwIfAborted();
  const { host } = login;
  const args = ['--job-name=warpbench', '--nodes=1', ...options, '--ntasks=1', '--unbuffered', program];
  const srun = login.spawn({ program: 'srun', args, workingDirectory: folder, environment: {} });
  const waiting = new AbortController();
  let log = '';
  let [queuedId, runningId]: (string | undefined)[] = [];
  srun.errors.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-MAX_LOG_CHARACTERS);
    const job = /job (\d+) queued/.exec(log)?.[1];
    if (!job || queuedId || waiting.signal.aborted) return;
    queuedId = job;
    watchQueue(login, job, (state) => onQueue?.({ host, job, phase: 'waiting', ...state }), waiting.signal).catch(
      () => {},
    );
  });
  const ended = srun.ended.then(
    async () => (await setTimeout(0), jobFailure(host, log, runningId)),
    (error: UserError) => error,
  );
  void ended.then(() => {
    const job = runningId ?? queuedId;
    if (job) onQueue?.({ host, job, phase: 'ended' });
  });
  const agent = new Agent(host, { input: srun.pipe, output: srun.pipe, ended });
  const cancel = () => srun.kill('SIGTERM');
  signal?.addEventListener('abort', cancel);
  const [, id = '', node] = await agent.ready.finally(() => {
    waiting.abort();
    signal?.removeEventListener('abort', cancel);
    signal?.throwIfAborted();
  });
  runningId = id;
  onQueue?.({ host, job: id, phase: 'running', node });
  return { agent, id, close: () => agent.close() };
}
