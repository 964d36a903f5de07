/** Where toolkits may be. Nothing is run here. */
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { isInside, toolsPath } from '../paths';
import type { Environment } from '../process/run-tool';
import { searchPath, variable } from './environment';
import { entriesOf } from './folders';
import { condaRoot, privatePrefixes } from './private-tools';
import { newestFirst } from './versions';

export interface Place {
  /** Would hold the program. */
  folder: string;
  origin: string;
}

const binsOf = (roots: (string | undefined)[], origin: string): Place[] =>
  roots.flatMap((root) => (root && path.isAbsolute(root) ? { folder: path.join(root, 'bin'), origin } : []));

/** The usual installations of conda and its relatives. */
export function condaInstallations(environment: Environment): string[] {
  const names = ['miniforge3', 'mambaforge', 'miniconda3', 'anaconda3', 'micromamba', '.local/share/mamba', '.conda'];
  return [environment.MAMBA_ROOT_PREFIX ?? '', ...names.map((name) => path.join(homedir(), name)), '/opt/conda'].filter(
    (folder) => path.isAbsolute(folder),
  );
}

function condaPrefixes(environment: Environment): string[] {
  let registered: string[] = [];
  try {
    registered = readFileSync(path.join(homedir(), '.conda', 'environments.txt'), 'utf8').split(/\r?\n/);
  } catch {
    // There is no conda.
  }
  const usual = condaInstallations(environment).flatMap((root) => [root, ...entriesOf(path.join(root, 'envs'))]);
  // Ours are registered too, even while they are half installed.
  return [environment.CONDA_PREFIX ?? '', ...registered, ...usual].filter(
    (prefix) => path.isAbsolute(prefix) && !isInside(toolsPath(), prefix),
  );
}

/** The `nvidia` folder of each Python environment, where pip puts NVIDIA's wheels. */
function wheelFolders(environment: Environment): string[] {
  const besidePath = searchPath(environment).map((folder) => path.dirname(folder));
  const windowsUser = entriesOf(path.join(environment.APPDATA ?? homedir(), 'Python'));
  const prefixes = [environment.VIRTUAL_ENV ?? '', ...condaPrefixes(environment), path.join(homedir(), '.local')];
  return [...new Set([...prefixes, ...besidePath, ...windowsUser])]
    .filter((prefix) => path.isAbsolute(prefix))
    .flatMap((prefix) => [prefix, path.join(prefix, 'Lib'), ...entriesOf(path.join(prefix, 'lib'), /^python3/)])
    .flatMap((folder) => ['site-packages', 'dist-packages'].map((name) => path.join(folder, name, 'nvidia')));
}

function standardRoots(environment: Environment): string[] {
  if (process.platform === 'win32') {
    const programs = variable(environment, 'ProgramFiles') ?? 'C:\\Program Files';
    return entriesOf(path.join(programs, 'NVIDIA GPU Computing Toolkit', 'CUDA'));
  }
  const hpcKits = entriesOf('/opt/nvidia/hpc_sdk').flatMap((system) => entriesOf(system));
  return [
    '/usr/local/cuda',
    '/opt/cuda',
    ...['/usr/local', '/opt'].flatMap((folder) => entriesOf(folder, /^cuda-?\d/)),
    ...hpcKits.flatMap((kit) => entriesOf(path.join(kit, 'cuda'))),
  ];
}

/** In order of preference. It is lazy, since a build seldom needs more than the first. */
export function* toolkitPlaces(environment: Environment): Generator<Place> {
  for (const name of ['CUDA_PATH', 'CUDA_HOME']) yield* binsOf([environment[name]], name);
  for (const folder of searchPath(environment)) if (!isInside(toolsPath(), folder)) yield { folder, origin: 'PATH' };
  yield* binsOf(
    privatePrefixes().map((prefix) => condaRoot(prefix)),
    'Warpbench',
  );
  for (const name of newestFirst(Object.keys(environment).filter((key) => /^CUDA_PATH_V/i.test(key))))
    yield* binsOf([environment[name]], name);
  yield* binsOf(standardRoots(environment), t`standard folder`);
  yield* binsOf(
    condaPrefixes(environment).map((prefix) => condaRoot(prefix)),
    'conda',
  );
  yield* binsOf(
    wheelFolders(environment).flatMap((folder) => entriesOf(folder, /^(cu\d+|cuda_nvcc)$/)),
    'pip',
  );
}

/** Beyond the search path, conda environments may hold compilers. */
export function* compilerPlaces(environment: Environment): Generator<Place> {
  for (const folder of searchPath(environment))
    yield { folder, origin: isInside(toolsPath(), folder) ? 'Warpbench' : 'PATH' };
  const redHat = entriesOf('/opt/rh', /toolset-\d/).map((folder) => path.join(folder, 'root', 'usr'));
  const llvm = path.join(variable(environment, 'ProgramFiles') ?? '', 'LLVM');
  yield* binsOf([...redHat, llvm], t`standard folder`);
  yield* binsOf(
    condaPrefixes(environment).map((prefix) => condaRoot(prefix)),
    'conda',
  );
}
