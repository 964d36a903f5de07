import { z } from 'zod';
import { HOST_NAME } from './build';
import type { Fault } from './doctor';
import { sentences, t } from './i18n';
import { request } from './request';

/** Where one Slurm job stands. */
export interface QueueState {
  host: string;
  job: string;
  phase: 'waiting' | 'running' | 'ended';
  /** Slurm's word for why it waits, such as Resources or Priority. */
  reason?: string;
  /** When Slurm expects it to start, by the cluster's clock. */
  start?: string;
  node?: string;
}

export type QueueListener = (state: QueueState) => void;

export function describeQueue({ host, job, phase, reason, start, node }: QueueState): string {
  if (phase === 'ended') return t`Job ${job} on ${host} has ended.`;
  if (phase === 'running') return t`Job ${job} is running on node ${node} of ${host}.`;
  return sentences(
    t`Job ${job} is waiting in the queue of ${host}.`,
    reason && t`Slurm's reason is ${reason}.`,
    start && t`It is expected to start by ${start}.`,
  );
}

/** Says each thing once, and nothing of a job's end. */
export function narrateQueue(say: (text: string) => void): QueueListener {
  const said = new Set<string>();
  return (state) => {
    const text = describeQueue(state);
    if (state.phase !== 'ended' && !said.has(text)) say(text);
    said.add(text);
  };
}

export interface RemoteReport {
  host: string;
  compiler: string;
  toolkit: string | null;
  gpus: string[];
  /** Each with its GPUs. Null unless programs run through Slurm. */
  partitions: string[] | null;
  /** Warpbench's own. */
  folder: string;
  findings: Fault[];
}

export function describeRemote({ compiler, toolkit, gpus, partitions, folder }: RemoteReport): string[] {
  return [
    t`Compiler: ${compiler}`,
    t`Toolkit: ${toolkit ?? t`none`}`,
    partitions ? t`Slurm partitions: ${partitions.join(', ')}` : t`GPUs: ${gpus.join(', ') || t`none`}`,
    t`Folder: ${folder}`,
  ];
}

const hostSchema = z.object({ host: z.string().regex(HOST_NAME) });

export const remoteRequests = {
  /** Reads files and starts nothing. */
  'remote.hosts': request(z.void()).returns<string[]>(),
  /** The file of the user's settings for hosts, made if need be. */
  'remote.settings': request(z.void()).returns<string>(),
  /** These run in the Build pane, where ssh can ask its questions. */
  'remote.check': request(hostSchema).returns(),
  'remote.clean': request(hostSchema).returns(),
};

export interface RemoteEvents {
  'remote.queue': QueueState;
}
