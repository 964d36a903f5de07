/** Plans a build for the CPU device. A CUDA file is preprocessed, rewritten as C++ and compiled, all by the host compiler. */
import { flagsFor, type PropertyKey } from '../../../protocol/properties';
import { compileHostUnit, hostFlags, objectFile, trackHeaders, usesMsvc } from '../../build/host-commands';
import type { DevicePlanner, PlanContext, Step, Unit } from '../../build/step';
import { isRelocatable } from '../gpu/planner';
import { restateForCpu } from './restate';
import { rewriteTask } from './rewrite-task';
import { precompiledHeader, runtimeDir, runtimeSteps } from './runtime-steps';
import { STAND_IN_DIR, toolkitHeaders } from './toolkit-headers';

/** Compute capability 8.0, as the runtime reports. */
const ARCHITECTURE = '__CUDA_ARCH__=800';

const CUDA_MACROS = [
  '__CUDACC__',
  '__NVCC__',
  '__CUDACC_VER_MAJOR__=13',
  '__CUDACC_VER_MINOR__=0',
  'WARPBENCH_CPU_REWRITTEN',
];
/** Thrust runs on the host, and leaves the toolkit's small floating-point types alone. */
const THRUST_MACROS = ['THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP', 'CCCL_DISABLE_FP16_SUPPORT'];

/** The properties that a precompiled header must agree with. */
const CODE_PROPERTIES: PropertyKey[] = [
  'standard',
  'host.optimization',
  'host.debugInfo',
  'host.typeInfo',
  'host.openmp',
];

/** Headers that only extra flags lead to have not been read. */
function mayTestArchitecture({ testsArchitecture, settings }: Unit): boolean {
  const flags = [...settings['host.extraFlags'], ...settings['cuda.extraFlags']];
  return testsArchitecture || flags.some((flag) => /^(-i(system|quote|nclude)|[-/]F?I)/.test(flag));
}

/** The runtime names the line of a fault with addr2line, which can take the wrong file from DWARF 5. */
function lineFlags(context: PlanContext, { settings }: Unit): string[] {
  // A debugger needs every variable and line, whatever the configuration says.
  if (context.watcher === 'debug' && !usesMsvc(context)) return ['-gdwarf-4', '-g2', '-O0'];
  return usesMsvc(context) ? [] : ['-gdwarf-4', settings['host.debugInfo'] === 'full' ? '-g2' : '-g1'];
}

/** For the runtime's driver_guard.cpp. */
const driverGuard = ({ toolchain }: PlanContext) => (toolchain.platform === 'linux' ? ['-Wl,--wrap=dlopen'] : []);

/** The runtime's threads and signal handlers would outlive a library that was unloaded. */
const stayLoaded = ({ settings: { kind }, toolchain }: PlanContext) =>
  (kind === 'sharedLibrary' || kind === 'mex') && toolchain.platform === 'linux' ? ['-Wl,-z,nodelete'] : [];

const SANITIZERS = '-fsanitize=address,float-cast-overflow,shift-exponent';

function sanitizerFlags(context: PlanContext): string[] {
  if (!context.sanitize) return [];
  if (usesMsvc(context)) return ['/fsanitize=address', '/Z7', '/Od'];
  // Each access becomes a call, which the runtime answers itself. An optimiser would merge and drop them.
  const calls =
    context.toolchain.host.family === 'clang'
      ? [
          '-mllvm',
          '-asan-instrumentation-with-call-threshold=0',
          '-mllvm',
          '-asan-memory-access-callback-prefix=__warpbench_',
        ]
      : ['--param=asan-instrumentation-with-call-threshold=0'];
  return [SANITIZERS, '-O0', ...calls];
}

/**
 * Kernels pun types freely and no math function of theirs sets errno. Host code in the same file must not begin to
 * fuse multiplications and additions because the processor can.
 */
function codeFlags(context: PlanContext): string[] {
  if (usesMsvc(context)) return ['/Zc:preprocessor', '/permissive-'];
  // A cluster's nodes may have older processors than the one that compiles.
  const processor = process.arch === 'x64' && !context.toolchain.remote?.isCluster ? ['-march=native'] : [];
  return [
    ...processor,
    ...(context.loadable ? ['-fPIC', '-fvisibility=hidden'] : []),
    ...(context.settings.kind === 'executable' ? [] : ['-fPIC']),
    '-ffp-contract=off',
    '-fno-math-errno',
    '-fno-trapping-math',
    '-fno-strict-aliasing',
    '-pthread',
  ];
}

export function cpuPlanner(context: PlanContext): DevicePlanner {
  const { host, toolkit, environment } = context.toolchain;
  const msvc = usesMsvc(context);
  const option = (name: string) => (value: string) => `${msvc ? '/' : '-'}${name}${value}`;
  const includeDir = `${runtimeDir(context)}/include`;
  const debugs = context.watcher === 'debug';
  const headers = new Map<string, ReturnType<typeof precompiledHeader>>();

  /** Each unit has its own stand-ins, so that none is read while another step writes it. */
  function withStandIns(unit: Unit) {
    const folder = `${STAND_IN_DIR}/${unit.id}`;
    const { standIns, includeDirs, libraryDirs } = toolkitHeaders(unit, toolkit);
    const searched = libraryDirs.flatMap((library) => (msvc ? [`/external:I${library}`] : ['-isystem', library]));
    return {
      settings: { ...unit.settings, includeDirs },
      files: Object.fromEntries(standIns.map(([name, text]) => [`${folder}/${name}`, text])),
      flags: [option('I')(folder), ...searched, ...THRUST_MACROS.map(option('D'))],
    };
  }

  function compileHost(unit: Unit): Step {
    const { settings, files, flags } = withStandIns(unit);
    settings['host.extraFlags'] = [
      ...settings['host.extraFlags'],
      ...flags,
      ...lineFlags(context, unit),
      ...sanitizerFlags(context),
    ];
    return { ...compileHostUnit(context, { ...unit, settings }, [includeDir]), unit, files };
  }

  function compileCuda(given: Unit): Step {
    // The runtime's headers are C++17, which accepts nearly all that C++14 does.
    const standard = given.settings.standard === 'c++14' ? 'c++17' : given.settings.standard;
    const standIns = withStandIns(given);
    const unit = { ...given, settings: { ...standIns.settings, standard } };
    const output = objectFile(context, unit.id);
    const [tracking, rewritten] = [trackHeaders(context, `${output}.d`), `${output}.ii`];
    const code = [...codeFlags(context), ...lineFlags(context, unit), ...sanitizerFlags(context)];
    const macros = [...CUDA_MACROS, ...(context.sanitize ? ['WARPBENCH_CPU_SANITIZE'] : [])].map(option('D'));
    const headerFlags = [...flagsFor('gcc', unit.settings, CODE_PROPERTIES), ...code, ...macros];
    const header =
      host.family === 'gcc' ? (headers.get(headerFlags.join()) ?? precompiledHeader(context, headerFlags)) : undefined;
    if (header) headers.set(headerFlags.join(), header);

    const preprocessing = [
      ...(header?.flags ?? []),
      ...hostFlags(context, unit, [includeDir]),
      ...unit.settings['cuda.extraFlags'].filter((flag) => /^-[DU]/.test(flag)),
      ...standIns.flags,
      ...code,
      ...macros,
      ...(msvc ? ['/FIwarpbench_prelude.h'] : ['-include', 'warpbench_prelude.h']),
    ];
    const preprocess = (file: string, more: string[]) => ({
      program: host.program,
      args: [
        ...preprocessing,
        ...more,
        ...(msvc ? ['/P', `/Fi${file}`, '/TP', unit.staged] : ['-E', '-x', 'c++', unit.staged, '-o', file]),
      ],
    });
    const files = {
      host: `${output}.host.ii`,
      device: mayTestArchitecture(unit) ? `${output}.device.ii` : undefined,
      output: rewritten,
      forMsvc: msvc,
      libraryDirs: [includeDir, ...(msvc ? (environment.INCLUDE ?? '').split(';').filter(Boolean) : [])],
    };
    const compiling = [
      ...hostFlags(context, { ...unit, quoteDirs: [], forwarders: [] }, [], ['includeDirs', 'defines']),
      ...code,
      ...(msvc ? ['/c', '/TP', rewritten, `/Fo${output}`] : ['-pipe', '-c', rewritten, '-o', output]),
    ];
    // clang warns about what macros expand to, once it cannot see that they were macros.
    const quiet =
      host.family === 'clang'
        ? [
            '-Wno-parentheses-equality',
            '-Wno-unused-command-line-argument',
            '-Wno-unused-value',
            '-Wno-overloaded-shift-op-parentheses',
          ]
        : [];
    const rewriteAndCompile = (optimizes: boolean) => [
      rewriteTask(files, {
        sanitize: context.sanitize ?? false,
        isRelocatable: isRelocatable(unit),
        optimizes,
        debugs,
      }),
      { program: host.program, args: [...compiling, ...quiet] },
    ];
    // A debugger and the sanitizer follow one thread at a time.
    const optimizes = unit.settings['host.optimization'] !== 'none' && !context.sanitize && !debugs;
    return {
      label: unit.label,
      unit: given,
      files: standIns.files,
      actions: [
        preprocess(files.host, tracking.flags),
        ...(files.device ? [preprocess(files.device, [option('D')(ARCHITECTURE), msvc ? '/w' : '-w'])] : []),
        ...rewriteAndCompile(optimizes),
      ],
      fallback: optimizes ? rewriteAndCompile(false) : undefined,
      output,
      inputs: [unit.staged, ...unit.reached],
      dependencies: tracking.dependencies,
      after: header ? [header.step] : [],
    };
  }

  return {
    compile: (unit) => (unit.language === 'cuda' ? compileCuda(unit) : compileHost(unit)),
    link: () => ({
      steps: runtimeSteps(context),
      args: msvc
        ? ['dbghelp.lib']
        : [
            '-pthread',
            '-ldl',
            ...driverGuard(context),
            ...stayLoaded(context),
            ...(context.sanitize ? [SANITIZERS] : []),
          ],
      inputs: [],
    }),
    inspect(unit) {
      const step = compileCuda(unit);
      return { unit, preprocess: step, hostView: `${step.output}.host.ii`, compile: step };
    },
    restate: restateForCpu,
  };
}
