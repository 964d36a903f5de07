/** What a build on a host leaves for whoever runs it. */
import { chmod } from 'node:fs/promises';
import type { Report } from '../../build/last-build';
import type { PreparedBuild } from '../../build/prepare';
import { programFoldersOf } from '../../toolchain/toolkit';
import type { RemoteBuilder } from './builder';
import { dataFilesOf } from './data-files';
import { srunOptions } from './slurm';

/** The program stays on the host, and is named as scp would name it, unless a build folder was asked for. */
export async function remoteResult(
  result: Report['result'],
  build: PreparedBuild,
  builder: RemoteBuilder,
): Promise<Report['result']> {
  const { context, request, project } = build;
  const { output, toolchain, settings } = context;
  if (request.buildDir !== undefined) await builder.fetch(output).then(() => chmod(output, 0o755));
  const { paths } = builder.map;
  const data = result.run && (await dataFilesOf(build));
  const remote = data && {
    host: builder.connection.shell.host,
    paths,
    projectFolder: project.folder,
    toolFolders: programFoldersOf(toolchain.toolkit),
    srun: toolchain.remote?.isCluster ? srunOptions(settings) : undefined,
    data,
  };
  return {
    ...result,
    output: request.buildDir === undefined ? `${builder.connection.shell.host}:${builder.remote(output)}` : output,
    run: result.run && remote && { ...result.run, remote },
  };
}
