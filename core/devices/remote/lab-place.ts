/** Where the Lab's hosts run on a remote machine: NVRTC beside the compilers, and on a cluster the kernel in a job. */
import { t } from '../../../protocol/i18n';
import type { QueueListener } from '../../../protocol/remote';
import type { PreparedBuild } from '../../build/prepare';
import { hostEnding, type HostCommand } from '../../lab/host-process';
import type { Place } from '../../lab/rig';
import { UserError } from '../../user-error';
import type { Shell } from './shell';
import type { RemoteBuilder } from './builder';
import { MARKS_REPLIES, printedFirst } from './printed-first';
import { graphicsAt } from './probe';
import { spawnOn } from './run-on';
import { srunOptions, startJob } from './slurm';

/** `built` has this machine's names for its files. The build's work folder is the session's, and lasts until `clean`. */
export async function remoteHosts(
  build: PreparedBuild,
  builder: RemoteBuilder,
  built: HostCommand,
  onQueue?: QueueListener,
) {
  const { context, device, run, workDir } = build;
  const { connection, map } = builder;
  const { shell: login } = connection;
  const command = {
    program: map.toRemote(built.program),
    args: [],
    workingDirectory: map.toRemote(built.workingDirectory),
    environment: { ...map.variablesToRemote(run.environment), ...MARKS_REPLIES },
  };
  const hostOn = (shell: Shell): HostCommand => ({
    ...built,
    toLocal: (text) => map.toLocal(text),
    start() {
      const { input, output, errors, ended, kill } = spawnOn(shell, command);
      return {
        stdin: input,
        ...printedFirst(output, errors),
        kill: () => kill('SIGKILL'),
        ended: ended.then(hostEnding, (error: UserError) => error),
      };
    },
  });

  async function openPlace(signal: AbortSignal): Promise<Place> {
    const isCluster = context.toolchain.remote?.isCluster;
    const job = isCluster ? await startJob(connection, srunOptions(context.settings), { signal, onQueue }) : undefined;
    const shell = job?.shell ?? login;
    const place = { host: hostOn(shell), job: job?.id, isLost: () => !!shell.ending, close: async () => job?.close() };
    if (!job || device.kind === 'cpu') return place;
    const { gpus } = await graphicsAt(shell);
    if (gpus.length > 0) return { ...place, gpus };
    await job.close();
    throw new UserError('no-gpu', t`Job ${job.id} on ${shell.host} has no GPU.`, {
      fix: t`Choose a partition with GPUs in "slurm.partition", or set "slurm.gpus" to 0 to use the CPU device.`,
    });
  }

  await login.markTemporary(builder.remote(workDir));
  const clean = () => login.discard(builder.remote(workDir));
  return { host: hostOn(login), openPlace, clean };
}
