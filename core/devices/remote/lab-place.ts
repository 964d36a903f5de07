/** Where the Lab's hosts run on a remote machine: NVRTC beside the compilers, and on a cluster the kernel in a job. */
import type { QueueListener } from '../../../protocol/remote';
import type { PreparedBuild } from '../../build/prepare';
import { HostError, type HostCommand } from '../../lab/host-process';
import type { Place } from '../../lab/rig';
import { UserError } from '../../user-error';
import type { Agent } from './agent';
import type { RemoteBuilder } from './builder';
import { graphicsAt } from './probe';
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
  const { agent: login } = connection;
  const command = {
    program: map.toRemote(built.program),
    args: [],
    workingDirectory: map.toRemote(built.workingDirectory),
    environment: map.variablesToRemote(run.environment),
  };
  const hostOn = (agent: Agent): HostCommand => ({
    ...built,
    toLocal: (text) => map.toLocal(text),
    start() {
      const { pipe, errors, ended, kill } = agent.spawn(command);
      return {
        stdin: pipe,
        stdout: pipe,
        stderr: errors,
        kill: () => kill('SIGKILL'),
        ended: ended.then(
          ({ status, signal }) => new HostError(`the host ended with ${signal ?? `status ${status}`}`),
          (error: UserError) => error,
        ),
      };
    },
  });

  async function openPlace(signal: AbortSignal): Promise<Place> {
    const isCluster = context.toolchain.remote?.isCluster;
    const job = isCluster ? await startJob(connection, srunOptions(context.settings), { signal, onQueue }) : undefined;
    const agent = job?.agent ?? login;
    const place = { host: hostOn(agent), job: job?.id, isLost: () => !!agent.ending, close: async () => job?.close() };
    if (!job || device.kind === 'cpu') return place;
    const { gpus } = await graphicsAt(agent);
    if (gpus.length > 0) return { ...place, gpus };
    await job.close();
    throw new UserError('no-gpu', `Job ${job.id} on ${agent.host} has no GPU.`, {
      fix: 'Choose a partition with GPUs in "slurm.partition", or set "slurm.gpus" to 0 to use the CPU device.',
    });
  }

  await login.call('temporary', builder.remote(workDir));
  const clean = () => login.discard(builder.remote(workDir));
  return { host: hostOn(login), openPlace, clean };
}
