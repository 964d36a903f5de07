import { t } from './i18n';
import { ONE_COMPILER, OTHER_TOOLS } from './interop-properties';
import { DEPENDENCIES, MEX, STEPS } from './library-properties';
import { choice, integer, list, map, text, toggle, type FlagTarget, type Property } from './property-types';
import { REMOTE } from './remote-properties';

const when =
  (...flags: string[]) =>
  (on: boolean) =>
    on ? flags : [];
const each = (prefix: string) => (items: string[]) => items.map((item) => prefix + item);
const verbatim = each('');

/** A library is a file if it has a folder or a library's extension; otherwise it is a name to search for. */
export const isLibraryFile = (library: string): boolean => /[\\/]|\.(a|o|obj|dylib|so[.\d]*)$/.test(library);
const libraryName = (library: string) => library.replace(/\.lib$/i, '');

const GENERAL = {
  name: text('text', {
    page: 'General',
    label: t`Name`,
    help: t`The name of the program that is built. Empty means the name of the folder or source file.`,
    visualStudio: 'TargetName',
    scope: 'project',
  }),
  kind: choice(['executable', 'sharedLibrary', 'staticLibrary', 'mex'], {
    page: 'General',
    label: t`Kind`,
    help: t`A program, a shared library (.so or .dll), a static library, or a MEX file for MATLAB or Octave.`,
    visualStudio: 'ConfigurationType',
    scope: 'project',
    default: 'executable',
  }),
  sources: list('pattern', {
    page: 'General',
    label: t`Sources`,
    help: t`Files or patterns such as host/**/*.cpp. Empty means the top-level sources that no other one includes.`,
    scope: 'target',
  }),
  exclude: toggle({
    page: 'General',
    label: t`Exclude From Build`,
    help: t`Do not compile this file. Other files can still include it.`,
    visualStudio: 'ExcludedFromBuild',
    scope: 'only-file',
    default: false,
  }),
  compileAs: choice(['auto', 'cuda', 'c++', 'c'], {
    page: 'General',
    label: t`Compile As`,
    help: t`The language. With auto, .cu is CUDA, .c is C and anything else is C++.`,
    visualStudio: 'CompileAs',
    scope: 'file',
    default: 'auto',
  }),
  sourceEncoding: text('text', {
    page: 'General',
    label: t`Source Encoding`,
    help: t`The code page of sources that are not Unicode, such as gbk or windows-1252. Empty means detect it.`,
    scope: 'file',
  }),
};

const LANGUAGE = {
  includeDirs: list('path', {
    page: 'C/C++',
    label: t`Include Directories`,
    help: t`Folders searched for headers, in CUDA and host files alike.`,
    visualStudio: 'AdditionalIncludeDirectories',
    scope: 'file',
    flags: { gcc: each('-I'), msvc: each('/I') },
  }),
  defines: list('define', {
    page: 'C/C++',
    label: t`Preprocessor Definitions`,
    help: t`NAME or NAME=value, in CUDA and host files alike. A later definition of a name replaces an earlier one.`,
    visualStudio: 'PreprocessorDefinitions',
    scope: 'file',
    flags: { gcc: each('-D'), msvc: each('/D') },
  }),
  standard: choice(['c++14', 'c++17', 'c++20'], {
    page: 'C/C++',
    label: t`C++ Language Standard`,
    help: t`The dialect of CUDA and C++ files.`,
    visualStudio: 'LanguageStandard',
    scope: 'file',
    default: 'c++17',
    flags: { nvcc: (name) => [`-std=${name}`], gcc: (name) => [`-std=${name}`], msvc: (name) => [`/std:${name}`] },
  }),
};

const CUDA = {
  'cuda.architectures': list('architecture', {
    page: 'CUDA',
    label: t`Architectures`,
    help: t`sm_90 gives machine code and compute_90 only PTX. auto is this machine's GPU, else the toolkit's oldest.`,
    visualStudio: 'CodeGeneration',
    scope: 'file',
    default: ['auto'],
  }),
  'cuda.embedPtx': toggle({
    page: 'CUDA',
    label: t`Embed PTX`,
    help: t`Also store PTX for the newest architecture, so that later GPUs can run the program.`,
    scope: 'file',
    default: true,
  }),
  'cuda.maxRegisters': integer(0, 255, {
    page: 'CUDA',
    label: t`Max Used Register`,
    help: t`The most registers a thread may use; 0 is no limit. A block of 1,024 threads launches only with 64 or fewer.`,
    visualStudio: 'MaxRegCount',
    scope: 'file',
    default: 0,
    flags: { nvcc: (count) => (count > 0 ? [`-maxrregcount=${count}`] : []) },
  }),
  'cuda.relocatable': toggle({
    page: 'CUDA',
    label: t`Generate Relocatable Device Code`,
    help: t`Lets device code use functions and variables of other files. Adds the device link step.`,
    visualStudio: 'GenerateRelocatableDeviceCode',
    scope: 'file',
    default: false,
    flags: { nvcc: when('-rdc=true') },
  }),
  'cuda.extensibleWholeProgram': toggle({
    page: 'CUDA',
    label: t`Extensible Whole Program Compilation`,
    help: t`Whole-program device code that may still call the device runtime.`,
    visualStudio: 'ExtensibleWholeProgramCompilation',
    scope: 'file',
    default: false,
    flags: { nvcc: when('-ewp') },
  }),
  'cuda.fastMath': toggle({
    page: 'CUDA',
    label: t`Use Fast Math`,
    help: t`Faster, less exact division, roots and math functions on the GPU.`,
    visualStudio: 'FastMath',
    scope: 'file',
    default: false,
    flags: { nvcc: when('-use_fast_math') },
  }),
  'cuda.debugInfo': toggle({
    page: 'CUDA',
    label: t`Generate GPU Debug Information`,
    help: t`Lets a debugger step through kernels. Turns device optimisation off, and changes register counts.`,
    visualStudio: 'GPUDebugInfo',
    scope: 'file',
    default: false,
    debugDefault: true,
    flags: { nvcc: when('-G') },
  }),
  'cuda.lineInfo': toggle({
    page: 'CUDA',
    label: t`Generate Line Number Information`,
    help: t`Lets profilers and sanitizers name source lines, at no cost in speed.`,
    visualStudio: 'GenerateLineInfo',
    scope: 'file',
    default: true,
    flags: { nvcc: when('-lineinfo') },
  }),
  'cuda.sourceInPtx': toggle({
    page: 'CUDA',
    label: t`Interleave Source in PTX`,
    help: t`Writes source lines as comments into the PTX. Needs line or debug information.`,
    visualStudio: 'InterleaveSourceInPTX',
    scope: 'file',
    default: false,
    flags: { nvcc: when('-src-in-ptx') },
  }),
  'cuda.verbose': toggle({
    page: 'CUDA',
    label: t`Verbose PTXAS Output`,
    help: t`Shows ptxas's and nvlink's own resource reports in the build log.`,
    visualStudio: 'PtxAsOptionV',
    scope: 'file',
    default: false,
  }),
  'cuda.keep': toggle({
    page: 'CUDA',
    label: t`Keep Preprocessed Files`,
    help: t`Keeps nvcc's intermediate files (.ii, .ptx, .cubin) in the build folder.`,
    visualStudio: 'Keep',
    scope: 'file',
    default: false,
    flags: { nvcc: when('--keep') },
  }),
  'cuda.cachePhases': toggle({
    page: 'CUDA',
    label: t`Cache Compilation Phases`,
    help: t`Runs nvcc's phases side by side and reuses those whose input is unchanged. Turn it off to run nvcc itself.`,
    scope: 'file',
    default: true,
  }),
  'cuda.reportFailedLaunches': toggle({
    page: 'CUDA',
    label: t`Report Failed Launches`,
    help: t`Links a check into what is built for a GPU, which prints a failed launch that the program never asked about. Turn it off for a program or library that you ship.`,
    scope: 'target',
    default: true,
  }),
  'cuda.extraFlags': list('text', {
    page: 'CUDA',
    label: t`Additional nvcc Options`,
    help: t`Passed to nvcc, one argument per entry.`,
    visualStudio: 'AdditionalOptions',
    scope: 'file',
    flags: { nvcc: verbatim },
  }),
};

const HOST = {
  'host.optimization': choice(['none', 'size', 'speed', 'full'], {
    page: 'Host',
    label: t`Optimization`,
    help: t`For host code, and for kernels on the CPU device.`,
    visualStudio: 'Optimization',
    scope: 'file',
    default: 'speed',
    debugDefault: 'none',
    flags: {
      gcc: (level) => [{ none: '-O0', size: '-Os', speed: '-O2', full: '-O3' }[level]],
      msvc: (level) => [{ none: '/Od', size: '/O1', speed: '/O2', full: '/Ox' }[level]],
    },
  }),
  'host.debugInfo': choice(['none', 'lines', 'full'], {
    page: 'Host',
    label: t`Host Debug Information`,
    help: t`With lines or full, linker errors and crashes name their source line.`,
    visualStudio: 'HostDebugInfo',
    scope: 'file',
    default: 'lines',
    debugDefault: 'full',
    flags: {
      gcc: (level) => ({ none: [], lines: ['-g1'], full: ['-g'] })[level],
      msvc: (level) => when('/Z7')(level !== 'none'),
      msvcLink: (level) => when('/DEBUG')(level !== 'none'),
    },
  }),
  'host.warnings': choice(['off', 'default', 'more', 'all'], {
    page: 'Host',
    label: t`Warning Level`,
    help: t`How much the host compiler warns about.`,
    visualStudio: 'WarningLevel',
    scope: 'file',
    default: 'default',
    flags: {
      gcc: (level) => ({ off: ['-w'], default: [], more: ['-Wall'], all: ['-Wall', '-Wextra'] })[level],
      msvc: (level) => [{ off: '/W0', default: '/W1', more: '/W3', all: '/W4' }[level]],
    },
  }),
  'host.warningsAsErrors': toggle({
    page: 'Host',
    label: t`Treat Warnings As Errors`,
    help: t`Any compiler warning fails the build.`,
    visualStudio: 'TreatWarningAsError',
    scope: 'file',
    default: false,
    flags: { nvcc: when('-Werror=all-warnings'), gcc: when('-Werror'), msvc: when('/WX') },
  }),
  'host.runtime': choice(['MD', 'MDd', 'MT', 'MTd'], {
    page: 'Host',
    label: t`Runtime Library`,
    help: t`MSVC only: the C runtime, as a DLL (MD) or static (MT). One choice serves every file.`,
    visualStudio: 'RuntimeLibrary',
    scope: 'target',
    default: 'MD',
    debugDefault: 'MDd',
    flags: { msvc: (name) => [`/${name}`] },
  }),
  'host.runtimeChecks': choice(['none', 'RTCs', 'RTCu', 'RTC1'], {
    page: 'Host',
    label: t`Basic Runtime Checks`,
    help: t`MSVC only: check stack frames (s), uninitialised variables (u) or both (1). Needs optimization none.`,
    visualStudio: 'BasicRuntimeChecks',
    scope: 'file',
    default: 'none',
    flags: { msvc: (name) => when(`/${name}`)(name !== 'none') },
  }),
  'host.typeInfo': toggle({
    page: 'Host',
    label: t`Enable Run-Time Type Info`,
    help: t`Needed by dynamic_cast and typeid.`,
    visualStudio: 'RuntimeTypeInfo',
    scope: 'file',
    default: true,
    flags: { gcc: (on) => when('-fno-rtti')(!on), msvc: (on) => when('/GR-')(!on) },
  }),
  'host.openmp': toggle({
    page: 'Host',
    label: t`OpenMP Support`,
    help: t`Honours #pragma omp in host code.`,
    visualStudio: 'OpenMPSupport',
    scope: 'target',
    default: false,
    flags: { gcc: when('-fopenmp'), gccLink: when('-fopenmp'), msvc: when('/openmp') },
  }),
  'host.extraFlags': list('text', {
    page: 'Host',
    label: t`Additional Compiler Options`,
    help: t`Passed to the host compiler, also when nvcc calls it, one argument per entry.`,
    visualStudio: 'AdditionalCompilerOptions',
    scope: 'file',
    flags: { gcc: verbatim, msvc: verbatim },
  }),
};

const LINKER = {
  'cuda.runtime': choice(['static', 'shared', 'none'], {
    page: 'Linker',
    label: t`CUDA Runtime`,
    help: t`How the CUDA runtime library is linked. A static one needs only the driver where the program runs.`,
    visualStudio: 'CudaRuntime',
    scope: 'target',
    default: 'static',
  }),
  'link.libraryDirs': list('path', {
    page: 'Linker',
    label: t`Library Directories`,
    help: t`Folders searched for libraries, when linking and, except on Windows, when the program starts.`,
    visualStudio: 'AdditionalLibraryDirectories',
    scope: 'target',
    flags: {
      gccLink: (folders) => folders.flatMap((folder) => [`-L${folder}`, '-Xlinker', '-rpath', '-Xlinker', folder]),
      msvcLink: each('/LIBPATH:'),
    },
  }),
  'link.libraries': list('library', {
    page: 'Linker',
    label: t`Libraries`,
    help: t`Names such as cublas or cublas.lib, or paths to library files. The device link sees them too.`,
    visualStudio: 'AdditionalDependencies',
    scope: 'target',
    flags: {
      gccLink: (items) => items.map((item) => (isLibraryFile(item) ? item : `-l${libraryName(item)}`)),
      msvcLink: (items) => items.map((item) => (isLibraryFile(item) ? item : `${libraryName(item)}.lib`)),
    },
  }),
  'link.extraFlags': list('text', {
    page: 'Linker',
    label: t`Additional Linker Options`,
    help: t`Passed to the host compiler's link step, one argument per entry.`,
    visualStudio: 'AdditionalOptions',
    scope: 'target',
    flags: { gccLink: verbatim, msvcLink: verbatim },
  }),
  'link.deviceFlags': list('text', {
    page: 'Linker',
    label: t`Additional Device Link Options`,
    help: t`Passed to nvcc -dlink, which runs when any file has relocatable device code.`,
    visualStudio: 'AdditionalOptions',
    scope: 'target',
    flags: { deviceLink: verbatim },
  }),
};

const RUN = {
  'run.arguments': list('text', {
    page: 'Run',
    label: t`Command Arguments`,
    help: t`Passed to the program, one argument per entry.`,
    visualStudio: 'LocalDebuggerCommandArguments',
    scope: 'target',
  }),
  'run.workingDirectory': text('path', {
    page: 'Run',
    label: t`Working Directory`,
    help: t`Where the program starts. Empty means the project's folder.`,
    visualStudio: 'LocalDebuggerWorkingDirectory',
    scope: 'target',
  }),
  'run.environment': map({
    page: 'Run',
    label: t`Environment`,
    help: t`Variables added to the environment of the program.`,
    visualStudio: 'LocalDebuggerEnvironment',
    scope: 'target',
  }),
  macros: map({
    page: 'Macros',
    label: t`User Macros`,
    help: t`Your own $(Name) values, beside ProjectDir, SheetDir, ProjectName, Configuration, CudaToolkitDir and the environment.`,
    visualStudio: 'UserMacros',
    scope: 'target',
  }),
};

const DECLARED = {
  ...GENERAL,
  ...LANGUAGE,
  ...CUDA,
  ...HOST,
  ...LINKER,
  ...ONE_COMPILER,
  ...OTHER_TOOLS,
  ...DEPENDENCIES,
  ...MEX,
  ...STEPS,
  ...RUN,
  ...REMOTE,
};

export type PropertyKey = keyof typeof DECLARED;
export type Settings = { [Key in PropertyKey]: (typeof DECLARED)[Key]['default'] };

/** Every property, declared once. The form, the schemas, `--set`, the flags and the reference page derive from it. */
export const PROPERTIES: { [Key in PropertyKey]: Property<Settings[Key]> } = DECLARED;
export const PROPERTY_KEYS = Object.keys(PROPERTIES) as PropertyKey[];

export function isPropertyKey(key: string): key is PropertyKey {
  return Object.hasOwn(PROPERTIES, key);
}

function propertyFlags<Key extends PropertyKey>(key: Key, settings: Settings, target: FlagTarget): string[] {
  return PROPERTIES[key].flags?.[target]?.(settings[key]) ?? [];
}

export function flagsFor(target: FlagTarget, settings: Settings, keys = PROPERTY_KEYS): string[] {
  return keys.flatMap((key) => propertyFlags(key, settings, target));
}
