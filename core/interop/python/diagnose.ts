/** Tries the PyCUDA and CuPy of an interpreter, and says why one does not work. */
import type { Finding } from '../../../protocol/doctor';
import { t } from '../../../protocol/i18n';
import { LAUNCHER_LIBRARIES, LAUNCHER_TITLES, type LauncherLibrary } from '../../../protocol/library';
import type { Environment } from '../../process/run-tool';
import { askTool } from '../../toolchain/probe-cache';
import { pythonPath } from './python-text';

/** What `native-kernels/python/probe.py` prints. */
export interface Probe {
  /** The last one that was begun. */
  stage: 'import' | 'device' | 'compile';
  version: string;
  error?: string;
}

type Statement = (subject: string) => string;
type Cause = [code: string, pattern: RegExp, what: Statement, fix: string];

const PROBE_TIMEOUT_MS = 60_000;
const FROM_WARPBENCH = t`Scripts that Warpbench runs get the right PATH.`;

/** The first that matches holds. */
const CAUSES: Cause[] = [
  [
    'driver-module',
    /No module named '(pycuda\._driver|cupy(_backends)?\.[\w.]+)'|cannot import name '_(driver|core)'/,
    (subject) => t`${subject} is installed without its compiled driver module.`,
    t`It was built for another version of Python, or its build failed. Install it again with this interpreter.`,
  ],
  [
    'driver-module',
    /(libboost_python|libpython)[\w.]*: cannot open/,
    (subject) => t`${subject} cannot load its compiled driver module, for want of a library that it was built with.`,
    t`Install it again with the package manager that made this environment, which brings that library.`,
  ],
  [
    'no-driver',
    /libcuda\.so|nvcuda\.dll|stub library/i,
    (subject) => t`${subject} cannot load NVIDIA's driver.`,
    t`Install the driver. Without a GPU, build a library for the CPU device and use "warpbench export python".`,
  ],
  [
    'no-driver',
    /InsufficientDriver|driver version is insufficient/i,
    (subject) => t`${subject} finds no NVIDIA driver, or one that is too old for it.`,
    t`Install or update the driver, or install the package that is built for an older CUDA.`,
  ],
  [
    'no-device',
    /NoDevice|NO_DEVICE|no (CUDA-capable )?device|invalid device ordinal/i,
    (subject) => t`${subject} finds no GPU.`,
    t`Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it.`,
  ],
  [
    'no-compiler',
    /Cannot find compiler|(gcc|g\+\+|cl\.exe).{0,3}: (No such file|not found)|Failed to preprocess host compiler/,
    (subject) => t`${subject} cannot compile, because nvcc finds no host compiler.`,
    t`Install g++, or on Windows start Python from a Developer Command Prompt. ${FROM_WARPBENCH}`,
  ],
  [
    'no-nvcc',
    /error invoking 'nvcc|nvcc was not found/,
    (subject) => t`${subject} cannot compile, because nvcc is not on PATH.`,
    t`Put the toolkit's bin folder on PATH. ${FROM_WARPBENCH}`,
  ],
  [
    'wrong-compiler',
    /unsupported (GNU|Microsoft Visual Studio|clang) version/,
    (subject) => t`${subject} cannot compile, because the toolkit refuses the host compiler.`,
    t`Put a compiler that the compatibility table shows as working first on PATH, or name it in NVCC_CCBIN.`,
  ],
  [
    'wrong-toolkit',
    /lib(cu|nv)\w+\.so|(cu|nv)\w+64_\w+\.dll|DLL load failed|undefined symbol: (cu|nv)|CUDA (root|headers)/,
    (subject) => t`${subject} was built for a CUDA toolkit that it cannot find.`,
    t`Install the package that matches the toolkit's major version, such as cupy-cuda13x for CUDA 13, and only that one. PyCUDA must be built again. On Windows, set CUDA_PATH.`,
  ],
  [
    'wrong-toolkit',
    /Unsupported gpu architecture|not defined for option 'gpu-architecture'|invalid value for --gpu-architecture|no kernel image|NO_BINARY_FOR_GPU|UNSUPPORTED_PTX|kernel image is invalid/i,
    (subject) => t`${subject} uses a toolkit that does not suit this GPU or driver.`,
    t`Put a toolkit that the compatibility table shows as working first on PATH, and install the package for it.`,
  ],
];

const STAGES: Record<Probe['stage'], Statement> = {
  import: (subject) => t`${subject} cannot be imported.`,
  device: (subject) => t`${subject} cannot open the GPU.`,
  compile: (subject) => t`${subject} cannot run a kernel.`,
};

export function judgeProbe(library: LauncherLibrary, python: string, { stage, version, error }: Probe): Finding {
  const subject = t`${`${LAUNCHER_TITLES[library]} ${version}`.trim()} in ${python}`;
  if (error === undefined)
    return {
      severity: 'note',
      code: `${library}-works`,
      message: t`${subject} compiled and ran a kernel.`,
      fix: t`Nothing needs doing.`,
    };
  const [code = 'broken', , what = STAGES[stage], fix = t`Install it again in a fresh environment.`] =
    CAUSES.find(([, pattern]) => pattern.test(error)) ?? [];
  return {
    severity: 'warning',
    code: `${library}-${code}`,
    message: what(subject),
    fix,
    evidence: error.trim().slice(-1500),
  };
}

/** Nothing is said of a package that is not installed. `environment` is the one that the user's own scripts get. */
export async function diagnosePython(python: string | undefined, environment: Environment): Promise<Finding[]> {
  if (!python) return [];
  async function diagnose(library: LauncherLibrary, program: string): Promise<Finding[]> {
    const { log } = await askTool(
      { program, args: [pythonPath('probe.py'), library] },
      { environment },
      PROBE_TIMEOUT_MS,
    );
    if (!log.includes('warpbench-probe-found')) return [];
    const printed = /^warpbench-probe (.*)/m.exec(log)?.[1];
    // A damaged extension can end the interpreter.
    const crash: Probe = { stage: 'import', version: '', error: log.replace('warpbench-probe-found', '') };
    return [judgeProbe(library, program, printed ? (JSON.parse(printed) as Probe) : crash)];
  }
  return (await Promise.all(LAUNCHER_LIBRARIES.map((library) => diagnose(library, python)))).flat();
}
