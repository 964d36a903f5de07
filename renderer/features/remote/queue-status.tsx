import { create } from 'zustand';
import { t } from '../../../protocol/i18n';
import { describeQueue, type QueueState } from '../../../protocol/remote';
import { onEvent } from '../../ipc';
import { StatusButton } from '../../ui/controls';
import { notify } from '../../ui/notifications';

const useQueue = create(() => ({ jobs: [] as QueueState[] }));

export const useIsQueued = (): boolean =>
  useQueue(({ jobs }) => jobs.length > 0 && jobs.every(({ phase }) => phase === 'waiting'));

export function trackQueue(): void {
  onEvent('remote.queue', (state) => {
    const others = useQueue.getState().jobs.filter(({ host, job }) => host !== state.host || job !== state.job);
    useQueue.setState({ jobs: state.phase === 'ended' ? others : [...others, state] });
  });
}

function summaryOf(jobs: QueueState[], { job, phase, reason, node }: QueueState): string {
  const running = jobs.filter((one) => one.phase === 'running').length;
  if (jobs.length > 1) return t`Slurm jobs: ${running} running, ${jobs.length - running} waiting`;
  if (phase === 'running') return t`Job ${job} on ${node}`;
  return reason ? t`Job ${job} is waiting (${reason})` : t`Job ${job} is waiting`;
}

/** Shown while this window holds or waits for a cluster's resources. */
export function QueueStatus() {
  const { jobs } = useQueue();
  const [first] = jobs;
  if (!first) return null;
  const details = jobs.map(describeQueue).join(' ');
  const icon = jobs.some(({ phase }) => phase === 'running') ? 'server-process' : 'watch';
  return (
    <StatusButton icon={icon} tooltip={details} onPress={() => notify('info', details)}>
      {summaryOf(jobs, first)}
    </StatusButton>
  );
}
