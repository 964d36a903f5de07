/** Finds a host's toolkit, compiler and GPUs. The tools' answers are read as those of this machine's are. */
import { t } from '../../../protocol/i18n';
import { hashOf } from '../../fingerprint';
import { quoteForShell } from '../../process/quoting';
import { errorOf } from '../../toolchain/faults';
import { parseGraphics, SMI_QUERY, type Graphics } from '../../toolchain/gpus';
import { identifyCompiler } from '../../toolchain/host-compiler';
import { BRIEFLY_MS, remembered } from '../../toolchain/probe-cache';
import type { Toolchain } from '../../toolchain/toolchain';
import { foldersNamedIn, readBanner, settingIn, stubsLast, type Toolkit } from '../../toolchain/toolkit';
import type { Shell } from './shell';
import { connect, type Connection } from './connection';
import { runOn } from './run-on';

const PROGRAMS = 'c++filt cu++filt nm objdump ar ld.mold ld.gold ld.lld pkg-config srun squeue';
const LIFETIME_MS = 10 * 60_000;
/** A host is shared with others, and a cluster's login node with many. */
const MAX_CORES = { host: 16, cluster: 4 };

const SECTIONS = `section() { printf '\\n@@ %s\\n' "$1"; }`;

const FIND_TOOLS = `${SECTIONS}
  for nvcc in "$CUDA_PATH/bin/nvcc" "$CUDA_HOME/bin/nvcc" "$(command -v nvcc)" /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc \\
    $(ls -dr /usr/local/cuda-*/bin/nvcc 2>/dev/null) ''; do [ -x "$nvcc" ] && break; done
  compilers=$(for name in "$CUDAHOSTCXX" "$CXX" g++ $(cd /usr/bin && ls -r g++-[0-9]* 2>/dev/null) clang++ c++; do command -v "$name"; done)`;

/** Quick to ask, and different whenever the other answers may be. */
const IDENTITY = `${FIND_TOOLS}
  ls -lLi "$nvcc" "$nvcc.profile" $compilers /dev/nvidia[0-9]*
  cat /proc/driver/nvidia/version /proc/sys/kernel/random/boot_id
  section variables
  env | grep -E '^(PATH|CUDA_VISIBLE_DEVICES|WARPBENCH_NVRTC|NVCC_.*|INCLUDES|LIBRARIES|CPATH|C(PLUS)?_INCLUDE_PATH|LIBRARY_PATH)=' | sort`;

const GRAPHICS = `${SECTIONS}
  section overview; nvidia-smi | head -n 5
  section listing; nvidia-smi ${SMI_QUERY.join(' ')}
  section visible; echo "\${CUDA_VISIBLE_DEVICES-all}"`;

/** The compiler is the first that the toolkit's headers accept. */
const DETAILS = `${FIND_TOOLS}
  compiler=$(echo "$compilers" | head -n 1)
  if [ "$nvcc" ]; then
    for candidate in $compilers; do
      "$nvcc" -ccbin "$candidate" -E -x cu /dev/null >/dev/null 2>&1 && compiler=$candidate && break
    done
    section nvcc; echo "$nvcc"
    section banner; "$nvcc" --version
    section codes; "$nvcc" --list-gpu-code
    section dryRun; "$nvcc" --dryrun -ccbin "$compiler" -E -x cu /dev/null
  fi
  section compiler; echo "$compiler"
  section version; "$compiler" --version
  section programs; for name in ${PROGRAMS}; do command -v "$name"; done
  section cores; nproc
  ${GRAPHICS}`;

async function ask(shell: Shell, script: string, signal?: AbortSignal): Promise<Record<string, string>> {
  const { log } = await runOn(shell, { program: '/bin/sh', args: ['-c', `exec 2>&1\n${script}`] }, { signal });
  const parts = ['', ...log.split(/\n@@ (\w+)\n/)];
  return Object.fromEntries(
    parts.flatMap((name, index) => (index % 2 ? [] : [[name, parts[index + 1]?.trim() ?? '']])),
  );
}

const graphicsIn = ({ overview = '', listing = '', visible }: Record<string, string>) =>
  parseGraphics({ overview, listing }, visible === 'all' ? undefined : visible);

/** Inside a job. Slurm may show it only its own GPUs, numbered from 0, whatever CUDA_VISIBLE_DEVICES says. */
export async function graphicsAt(shell: Shell): Promise<Graphics> {
  const answers = await ask(shell, GRAPHICS);
  const named = graphicsIn(answers);
  return named.gpus.length > 0 ? named : graphicsIn({ ...answers, visible: 'all' });
}

async function toolkitIn(shell: Shell, { nvcc, banner = '', codes = '', dryRun = '' }: Record<string, string>) {
  if (!nvcc) return { libraries: [] };
  const { fault, ...known } = readBanner(nvcc, banner, codes);
  if (fault) throw errorOf({ ...fault, message: t`On ${shell.host}: ${fault.message}` });
  const resolved = (name: string, folders: string[]) =>
    `section ${name}; for folder in ${folders.map(quoteForShell).join(' ')}; do (cd "$folder" 2>/dev/null && pwd -P); done`;
  const named = (...names: string[]) => names.flatMap((name) => foldersNamedIn(dryRun, name));
  const answers = await ask(
    shell,
    [
      SECTIONS,
      resolved('root', [`${settingIn(dryRun, '_HERE_') || nvcc.replace(/\/nvcc$/, '')}/..`]),
      resolved('includeDirs', named('INCLUDES', 'SYSTEM_INCLUDES')),
      resolved('libraryDirs', named('LIBRARIES')),
      `section libraries; ls -d ${named('LIBRARIES')
        .map((folder) => `${quoteForShell(folder)}/lib*.so*`)
        .join(' ')} 2>/dev/null`,
    ].join('\n'),
  );
  const lines = (name: string) => [...new Set(answers[name]?.split('\n').filter((line) => line.startsWith('/')))];
  const folders = { includeDirs: lines('includeDirs'), libraryDirs: stubsLast(lines('libraryDirs')) };
  const toolkit: Toolkit = { nvcc, root: answers.root ?? '', ...known, ...folders };
  return { toolkit, libraries: lines('libraries') };
}

async function examine({ shell }: Connection, signal?: AbortSignal) {
  const answers = await ask(shell, DETAILS, signal);
  const { host, fault } = identifyCompiler(answers.compiler ?? '', answers.version ?? '');
  if (fault) throw errorOf({ ...fault, message: t`On ${shell.host}: ${fault.message}` });
  const programs = (answers.programs ?? '').split('\n').filter(Boolean);
  const found = { host, programs, cores: Number(answers.cores) || 1, graphics: graphicsIn(answers) };
  const answer = { ...found, ...(await toolkitIn(shell, answers)) };
  const isUnsettled = answer.graphics.driver && answer.graphics.gpus.length === 0;
  return { answer, lifetimeMs: isUnsettled ? BRIEFLY_MS : LIFETIME_MS };
}

export async function findRemoteToolchain(
  name: string,
  { signal, refresh }: { signal?: AbortSignal; refresh?: boolean } = {},
): Promise<Toolchain> {
  const connection = await connect(name, signal);
  const { destination, shell, folder, localFolder } = connection;
  const identity = await ask(shell, IDENTITY, signal);
  const probe = () => examine(connection, signal);
  const { host, toolkit, graphics, cores, ...files } = await remembered([], [destination, identity], probe, refresh);
  const isCluster = destination.slurm ?? files.programs.some((program) => program.endsWith('/srun'));
  const variables = Array.from((identity.variables ?? '').matchAll(/^(?!PATH=)(\w+)=(.*)$/gm), ([, key, value]) => [
    key,
    value,
  ]);
  return {
    platform: 'linux',
    environment: Object.fromEntries(variables) as Toolchain['environment'],
    host,
    toolkit,
    // A login node's own GPU, if it has one, is not the one that a job gets.
    gpus: isCluster ? [] : graphics.gpus,
    remote: {
      name,
      folder,
      localFolder,
      identity: hashOf(identity),
      isCluster,
      cores: Math.min(cores, MAX_CORES[isCluster ? 'cluster' : 'host']),
      driver: graphics.driver,
      ...files,
    },
  };
}
