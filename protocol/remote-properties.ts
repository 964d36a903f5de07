/** The properties for runs on other machines. Which machine is the user's choice, and not the project's. */
import { t } from './i18n';
import { integer, list, text } from './property-types';

const common = { page: 'Remote', scope: 'target' } as const;

export const REMOTE = {
  'remote.files': list('pattern', {
    ...common,
    label: t`Files to Send`,
    help: t`Files or patterns that the program reads on a remote machine, beyond those that are found unasked.`,
  }),
  'slurm.partition': text('text', {
    ...common,
    label: t`Slurm Partition`,
    help: t`srun's --partition. Empty means the cluster's default.`,
  }),
  'slurm.account': text('text', { ...common, label: t`Slurm Account`, help: t`srun's --account.` }),
  'slurm.time': text('text', {
    ...common,
    label: t`Slurm Time Limit`,
    help: t`srun's --time, such as 10 for minutes or 1:30:00. Empty means the partition's.`,
  }),
  'slurm.gpus': integer(0, 64, {
    ...common,
    label: t`Slurm GPUs`,
    help: t`How many GPUs a job asks for. With 0 the program runs on the CPU device of a node.`,
    default: 1,
  }),
  'slurm.gpuType': text('text', {
    ...common,
    label: t`Slurm GPU Type`,
    help: t`The cluster's name for a kind of GPU, such as a100. Empty means any.`,
  }),
  'slurm.sweepJobs': integer(1, 64, {
    ...common,
    label: t`Slurm Jobs for a Sweep`,
    help: t`The tuner shares its variants among up to this many jobs.`,
    default: 4,
  }),
  'slurm.options': list('text', {
    ...common,
    label: t`Additional srun Options`,
    help: t`Passed to srun, such as --mem=16G or --qos=debug, one argument per entry.`,
  }),
};
