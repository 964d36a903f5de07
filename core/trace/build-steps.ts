/** What a GPU build gets from `native-kernels/trace`. Each is compiled once and shared by every project. */
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import type { DeviceLink, PlanContext, Step } from '../build/step';
import { sharedIdentity, sharedStep } from '../devices/cpu/runtime-steps';
import { isStubs, type Toolkit } from '../toolchain/toolkit';
import { UserError } from '../user-error';

export const INJECTION_VARIABLE = 'CUDA_INJECTION64_PATH';

const GUARDED = [
  'cudaGetLastError',
  'cudaPeekAtLastError',
  '__cudaPushCallConfiguration',
  '__cudaPopCallConfiguration',
  'cudaLaunchKernel',
  'cudaLaunchKernel_ptsz',
  '__cudaLaunchKernel',
  '__cudaLaunchKernel_ptsz',
];

const compileFlags = (includeDirs: string[]) => [
  '-std=c++17',
  '-O1',
  '-fPIC',
  '-fvisibility=hidden',
  '-pthread',
  ...includeDirs.map((folder) => `-I${folder}`),
];

/** The library that the driver loads into a traced program. NVIDIA's installers keep CUPTI apart; conda and pip do not. */
export function tracerLibrary(context: PlanContext, { root, version, includeDirs, libraryDirs }: Toolkit): Step {
  if (context.toolchain.platform !== 'linux') {
    throw new UserError('trace-unsupported', t`A GPU can be traced on Linux only.`, {
      fix: t`Trace under WSL, on a remote device, or on the CPU device.`,
    });
  }
  const flags = compileFlags([...includeDirs, `${root}/extras/CUPTI/include`]);
  const folders = [...libraryDirs.filter((folder) => !isStubs(folder)), `${root}/extras/CUPTI/lib64`];
  const major = parseInt(version);
  const linking = [
    ...folders.flatMap((folder) => [`-L${folder}`, '-Xlinker', '-rpath', '-Xlinker', folder]),
    // pip's package has only the numbered name.
    major >= 12 ? `-l:libcupti.so.${major}` : '-lcupti',
    '-ldl',
    '-pthread',
    '-Wl,-z,nodelete',
  ];
  const folder = `${context.sharedDir}/tracer-${sharedIdentity(context, [...flags, ...linking])}`;
  const source = `${context.nativeDir}/trace/cupti/injection.cpp`;
  const object = sharedStep(context, 'tracer', `${folder}/injection.o`, flags, source);
  const output = `${folder}/libwarpbench-trace.so`;
  const actions = [
    { program: context.toolchain.host.program, args: ['-shared', '-o', output, object.output, ...linking] },
  ];
  return { label: 'tracer (link)', actions, output, inputs: [], after: [object], shared: true };
}

/** The variable that has a program run with the tracer in it, if it is to be traced. */
export const tracerEnvironment = (context: PlanContext, toolkit: Toolkit): Record<string, string> =>
  context.watcher === 'trace' ? { [INJECTION_VARIABLE]: tracerLibrary(context, toolkit).output } : {};

/**
 * Reports a failed launch that nobody checked. It is added by the linker alone, so objects are as nvcc makes them.
 * A static library gets it from the program that links it. The tracer is a prerequisite, which builds it unlinked.
 */
export function launchGuard(context: PlanContext, toolkit: Toolkit): Pick<DeviceLink, 'steps' | 'args'> {
  const { settings, units, toolchain, watcher } = context;
  if (toolchain.platform !== 'linux' || settings.kind === 'staticLibrary') return { steps: [], args: [] };
  const mayLaunch = units.some(({ language }) => language === 'cuda') || settings.references.length > 0;
  const guards = mayLaunch && settings['cuda.reportFailedLaunches'] && settings['cuda.runtime'] !== 'none';
  const after = watcher === 'trace' ? [tracerLibrary(context, toolkit)] : [];
  if (!guards && after.length === 0) return { steps: [], args: [] };
  const flags = [
    ...compileFlags(toolkit.includeDirs),
    '-fno-exceptions',
    ...(after.length > 0 ? ['-DWARPBENCH_TRACED'] : []),
    ...(guards ? [] : ['-DWARPBENCH_NO_GUARD']),
  ];
  const folder = `${context.sharedDir}/guard-${sharedIdentity(context, [...flags, ...after.map(({ output }) => output)])}`;
  const source = `${context.nativeDir}/trace/launch_guard.cpp`;
  return {
    steps: [{ ...sharedStep(context, 'launch guard', `${folder}/launch_guard.o`, flags, source), after }],
    args: guards ? [`-Wl,${GUARDED.map((name) => `--wrap=${name}`).join(',')}`] : [],
  };
}

export const NO_CUPTI = {
  code: 'no-cupti',
  message: t`Tracing a GPU needs CUPTI, and this toolkit does not have it.`,
  fix: t`Install cuda-cupti-dev from conda-forge, nvidia-cuda-cupti from pip, or cuda-cupti from NVIDIA's repository, for the toolkit's version. The CPU device is traced without it.`,
};

export const lacksCupti = (log: string): boolean => /CUPTI is missing|-l:libcupti/.test(log);

/** The compiler's message is about the tracer's own source, which is nothing to the user. */
export function restateMissingCupti(diagnostic: Diagnostic, { units }: PlanContext): Diagnostic {
  if (!lacksCupti(diagnostic.message)) return diagnostic;
  return { file: units[0]?.source ?? diagnostic.file, line: null, severity: 'error', ...NO_CUPTI };
}
