/** What `warpbench remote` and the app's commands do. */
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import type { RemoteReport } from '../../../protocol/remote';
import { quoteForShell } from '../../process/quoting';
import { gpuFit } from '../../toolchain/gpu-fit';
import { compilerName } from '../../toolchain/host-compiler';
import { UserError } from '../../user-error';
import { FOLDER_MARKER } from './bootstrap';
import { connect } from './connection';
import { destinationOf } from './hosts';
import { findRemoteToolchain } from './probe';
import { remove, stampsOf } from './remote-files';
import { runOn } from './run-on';
import { settingsFile } from './settings';
import { disconnect } from './ssh';

export async function checkHost(name: string, signal?: AbortSignal): Promise<RemoteReport> {
  const { host, toolkit, gpus, remote } = await findRemoteToolchain(name, { signal, refresh: true });
  const { shell, folder } = await connect(name, signal);
  const sinfo = { program: 'sinfo', args: ['--noheader', '--format=%P %G'] };
  const listing = remote?.isCluster ? await runOn(shell, sinfo, { signal }) : undefined;
  const unfit = toolkit && gpus[0] && gpuFit(toolkit, gpus[0], remote?.driver).fault;
  const noToolkit = {
    code: 'no-toolkit',
    message: t`No CUDA toolkit was found on ${name}, so programs run on its CPU.`,
    fix: t`If it has one, give it a "setup" line such as "module load cuda" in ${settingsFile()}.`,
  };
  const noSlurm = listing?.ok === false && {
    code: 'slurm-refused',
    message: t`Slurm does not answer on ${name}. ${listing.log.trim()}`,
    fix: t`To run on the host itself, give it "slurm": false in ${settingsFile()}.`,
  };
  return {
    host: name,
    compiler: compilerName(host),
    toolkit: toolkit ? `CUDA ${toolkit.version} (${toolkit.root})` : null,
    gpus: gpus.map((gpu) => `${gpu.name} (sm_${gpu.architecture})`),
    partitions: listing?.ok
      ? listing.log
          .trim()
          .split('\n')
          .map((line) => line.replace(' (null)', ''))
      : null,
    folder,
    findings: [!toolkit && noToolkit, unfit, noSlurm].filter((finding) => !!finding),
  };
}

/** Deletes our folder on the host, with what any of the user's machines has put there. Gives its path. */
export async function cleanHost(name: string, signal?: AbortSignal): Promise<string> {
  const { shell, folder, localFolder } = await connect(name, signal);
  const base = path.posix.dirname(folder);
  const [marker] = await stampsOf(shell, [`${base}/${FOLDER_MARKER}`]);
  if (!marker) throw new UserError('remote-folder', t`${name}:${base} is not Warpbench's, so it is left alone.`);
  // The marker goes last, so that a clean that is cut short can be done again.
  await shell.call(`find ${quoteForShell(base)} -mindepth 1 -maxdepth 1 ! -name ${FOLDER_MARKER} -exec rm -rf {} +`);
  await remove(shell, [base]);
  await shell.close();
  await rm(localFolder, { recursive: true, force: true });
  return base;
}

export const disconnectHost = async (name: string): Promise<boolean> => disconnect(await destinationOf(name));
