import { mkdir, rm } from 'node:fs/promises';
import type { QueueListener } from '../../protocol/remote';
import type { PreparedBuild } from '../build/prepare';
import { remoteBuilderFor } from '../build/remote-builder';
import { gpuName } from '../devices/choose-device';
import { hashOf } from '../fingerprint';
import { makeScratchFolder } from '../scratch';
import type { Gpu } from '../toolchain/gpus';
import { Compiler } from './compiler';
import { buildHost } from './host-build';
import type { HostCommand } from './host-process';
import { Runner } from './runner';
import type { Subject } from './subject';

/** Where kernels run. */
export interface Place {
  host: HostCommand;
  /** On a cluster, the Slurm job and the GPUs that it was given. */
  job?: string;
  gpus?: Gpu[];
  isLost(): boolean;
  close(): Promise<void>;
}

/** The processes and files that serve one device. */
export interface Rig {
  compiler: Compiler;
  runner: Runner;
  place: Place;
  /** On a cluster, one more job. */
  openPlace(signal: AbortSignal): Promise<Place>;
  close(): Promise<void>;
}

export interface RigOptions {
  keepsAll?: boolean;
  onQueue?: QueueListener;
}

/** A rig serves every build with the same key. */
export function rigKey({ device, context: { toolchain, settings }, run }: PreparedBuild): string {
  const slurm = toolchain.remote?.isCluster && Object.entries(settings).filter(([key]) => key.startsWith('slurm.'));
  return hashOf([device.kind, device.host, toolchain.host, toolchain.toolkit, run.environment, slurm]);
}

/** A cluster's GPU is known only once there is a job. */
export function subjectAt({ gpus }: Place, subject: Subject): Subject {
  const { device, context } = subject.build;
  if (!gpus || !device.host) return subject;
  const known = {
    device: { ...device, name: gpuName(gpus[0]?.name, device.host) },
    context: { ...context, toolchain: { ...context.toolchain, gpus } },
  };
  return { ...subject, build: { ...subject.build, ...known } };
}

async function openHosts(build: PreparedBuild, signal: AbortSignal, onQueue?: QueueListener) {
  const remote = await remoteBuilderFor(build, signal);
  const host = await buildHost(build, signal, remote);
  if (remote) return (await import('../devices/remote/lab-place')).remoteHosts(build, remote, host, onQueue);
  const place: Place = { host, isLost: () => false, close: () => Promise.resolve() };
  return { host, openPlace: () => Promise.resolve(place), clean: () => {} };
}

export async function openRig(build: PreparedBuild, signal: AbortSignal, options: RigOptions = {}): Promise<Rig> {
  const { keepsAll = false, onQueue } = options;
  await mkdir(build.workDir, { recursive: true });
  const root = await makeScratchFolder(build.workDir);
  const removeRoot = () => rm(root, { recursive: true, force: true });
  try {
    const { host, openPlace, clean } = await openHosts(
      { ...build, workDir: root, workFiles: { texts: {}, links: {} } },
      signal,
      onQueue,
    );
    const place = await openPlace(signal);
    const [compiler, runner] = [new Compiler(host, root, keepsAll), new Runner(place.host)];
    return {
      compiler,
      runner,
      place,
      openPlace,
      async close() {
        await Promise.all([compiler.close(), runner.close()]);
        clean();
        await Promise.all([place.close(), removeRoot()]);
      },
    };
  } catch (error) {
    await removeRoot();
    throw error;
  }
}
