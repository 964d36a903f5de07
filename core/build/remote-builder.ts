import type { RemoteBuilder } from '../devices/remote/builder';
import type { PreparedBuild } from './prepare';

export type { RemoteBuilder };

/** Undefined for a build on this machine, which loads none of the code for others. */
export async function remoteBuilderFor(build: PreparedBuild, signal?: AbortSignal): Promise<RemoteBuilder | undefined> {
  const { remote } = build.context.toolchain;
  return remote && (await import('../devices/remote/builder')).RemoteBuilder.open(build, remote, signal);
}
