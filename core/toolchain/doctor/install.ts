/** Installs a toolkit or a tool from conda-forge, into a folder of Warpbench's own. */
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Installation, InstallProgress } from '../../../protocol/doctor';
import { installationName } from '../../../protocol/doctor-text';
import { listed, t } from '../../../protocol/i18n';
import { whileLocked } from '../../build/folder-lock';
import { toolsPath } from '../../paths';
import { runTool } from '../../process/run-tool';
import { UserError } from '../../user-error';
import { writeChoices } from '../choices';
import { findProgram, isExecutable, programFile, searchPath } from '../environment';
import type { Inventory } from '../inventory';
import { COMPLETE_MARK, condaRoot } from '../private-tools';
import { condaInstallations } from '../toolkit-places';
import { packageSpecs, RECIPES, settle } from './recipes';
import { assess } from './situation';

const FAILURE_LINES = 8;

export function findInstaller({ environment, isAllowed }: Inventory): string | undefined {
  const usual = condaInstallations(environment).flatMap((root) =>
    ['bin', 'Scripts'].map((name) => path.join(root, name)),
  );
  // An activated conda is a shell function, and these variables name its program.
  const named = [environment.MAMBA_EXE, environment.CONDA_EXE].filter((file) => file && isExecutable(file));
  const found = findProgram(['micromamba', 'mamba', 'conda'], [...searchPath(environment), ...usual]);
  return [...named, found].find((file) => file && isAllowed(file));
}

/** Turns the installer's output into progress. mamba lists the packages, then names each as it links it. */
function progressReader(report: (progress: InstallProgress) => void): (text: string) => void {
  let [unfinished, listed, linked] = ['', 0, 0];
  return (text) => {
    const lines = (unfinished + text).split(/[\r\n]+/);
    unfinished = lines.pop() ?? '';
    for (const raw of lines) {
      const line = stripVTControlCharacters(raw).replace(/\s+/g, ' ').trim();
      if (line.startsWith('+ ')) listed++;
      if (line.startsWith('Linking ')) linked++;
      if (/^(Resolving|Solving|Total download|Download|Linking|(Preparing|Verifying|Executing) transaction)/.test(line))
        report({
          line: line.replace(/ [⧖✔].*/, ''),
          fraction: linked > 0 && linked <= listed ? linked / listed : undefined,
        });
    }
  };
}

export interface InstallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: InstallProgress) => void;
}

/** Returns the folder. A toolkit or compiler becomes the user's choice. A failed or cancelled one leaves nothing. */
export async function install(
  projectFolder: string,
  wanted: Installation,
  options: InstallOptions = {},
): Promise<string> {
  const { signal, onProgress = () => {} } = options;
  const { inventory, graphics, selection } = await assess(projectFolder);
  const installer = findInstaller(inventory);
  if (!installer) {
    const fix = t`Install micromamba or Miniforge, and put it on PATH.`;
    throw new UserError('no-installer', t`Installing needs conda, mamba or micromamba, and none was found.`, { fix });
  }
  const installation = settle(wanted, { platform: process.platform, graphics, toolkit: selection.toolkit?.toolkit });
  if (!installation) {
    const fix = t`Use NVIDIA's installer or your system's packages.`;
    throw new UserError('not-packaged', t`conda-forge has no ${wanted.name} that suits this machine.`, { fix });
  }
  const { name, version = 'latest' } = installation;
  const prefix = toolsPath(`${name}-${version}`);
  const provided = RECIPES[name].program;
  const program = provided && programFile(path.join(condaRoot(prefix), 'bin'), provided);
  const remove = () => rm(prefix, { recursive: true, force: true, maxRetries: 3 });

  await whileLocked(prefix, signal, async () => {
    if (existsSync(path.join(prefix, COMPLETE_MARK)) && (!program || isExecutable(program))) return;
    const specs = packageSpecs(installation);
    const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...specs];
    // The environment stays out of the user's own list.
    const environment = { ...inventory.environment, CONDA_REGISTER_ENVS: 'false', MAMBA_REGISTER_ENVS: 'false' };
    try {
      await remove();
      onProgress({ line: t`Asking conda-forge for ${listed(specs)}` });
      const toolOptions = { environment, signal, workingDirectory: toolsPath(), onOutput: progressReader(onProgress) };
      const { ok, log } = await runTool({ program: installer, args }, toolOptions);
      if (!ok || (program && !isExecutable(program))) {
        const ending = stripVTControlCharacters(log).trim().split('\n').slice(-FAILURE_LINES).join('\n');
        const fix = /does not exist|PackagesNotFound/.test(log)
          ? t`Ask for another version, with "warpbench doctor --install ${name}=VERSION".`
          : t`Check the network and the free disk space, then try again.`;
        throw new UserError(
          'install-failed',
          `${t`${installationName(installation)} could not be installed.`}\n${ending}`,
          {
            fix,
          },
        );
      }
      await writeFile(path.join(prefix, COMPLETE_MARK), '');
    } catch (error) {
      await remove();
      throw error;
    }
  });
  if (name === 'toolkit') await writeChoices({ nvcc: program });
  if (name === 'gcc') await writeChoices({ hostCompiler: program });
  return prefix;
}
