/** Failures to start a program or load a library, and those of the driver and its tools. */
import { t } from '../../../protocol/i18n';
import type { Entry } from './entry';

const missingLibrary = (name: string) => [
  new RegExp(String.raw`(?<name>${name}): (?:cannot open shared object file|无法打开共享对象文件)`),
];

export const LOAD: Entry[] = [
  {
    code: 'driver-library-missing',
    match: [
      ...missingLibrary(String.raw`lib(?:cuda|nvidia-ml)\.so(?:\.1)?`),
      /(?<name>nvcuda\.dll)['"]?.{0,20}(?:not found|is missing)/,
      /(?:找不到|Could not find module) ?'?(?<name>nvcuda\.dll)/,
    ],
    cause: t`{name} comes with the NVIDIA driver, not the toolkit, and the program cannot find it.`,
    fix: t`Install the driver. Start a container with --gpus all. Under WSL, install the driver in Windows only.`,
  },
  {
    code: 'shared-library-missing',
    match: [
      ...missingLibrary(String.raw`lib[\w+.-]{1,80}\.so[\d.]*`),
      /(?<name>(?:cu|nv|npp)[a-zA-Z]{1,12}64_[\d_]+\.dll)['"]?.{0,20}(?:not found|is missing)/,
      /(?:找不到|Could not find module) ?'?(?<name>[^'\s]+\.dll)/,
    ],
    cause: t`The program needs {name} in order to start, and the system cannot find a library of exactly that name.`,
    fix: t`Install that version, and add its folder to LD_LIBRARY_PATH (PATH on Windows, where CUDA 13 keeps its DLLs in bin\\x64). Or rebuild against the version that you have.`,
  },
  {
    code: 'dll-missing',
    match: [/DLL load failed/, /(?:code|status|代码为?) \(?(?:0x[cC]0000135|-1073741515|3221225781)\b/],
    cause: t`Windows could not load a DLL that the program or module depends on.`,
    fix: t`List them with dumpbin /dependents, and put their folders on PATH. Python ignores PATH for this: call os.add_dll_directory with the toolkit's bin folder.`,
  },
  {
    code: 'mex-library-too-old',
    match: [/version [`'‘](?<version>(?:GLIBCXX|CXXABI)_[\d.]+)['’] not found(?:(?<=(?:MEX|MATLAB).*)|(?=.*\.mexa64))/],
    cause: t`MATLAB loads its own older libstdc++, and the MEX file was built against one that has {version}.`,
    fix: t`Start MATLAB with LD_PRELOAD naming the system's libstdc++.so.6, or build with the gcc that your MATLAB release supports.`,
  },
  {
    code: 'system-library-too-old',
    match: [/version [`'‘](?<version>(?:GLIBCXX|CXXABI|GLIBC)_[\d.]+)['’] not found/],
    cause: t`The program was built against a newer C or C++ library than the one being loaded, which lacks {version}.`,
    fix: t`Rebuild on this machine. If conda or MATLAB supplies an older libstdc++, update it or load the system's with LD_PRELOAD.`,
  },
  {
    code: 'symbol-missing-at-load',
    match: [/(?:symbol lookup error: .*|\.so[\d.]*): undefined symbol: (?<name>\w+)/],
    cause: t`No loaded library defines \`{name}\`. One was left out of the link, or is not the version that was linked.`,
    fix: t`See which files are loaded with ldd. Correct LD_LIBRARY_PATH, or link again with the missing library.`,
  },
  {
    code: 'driver-updated',
    match: [/Driver\/library version mismatch/, /NVRM: API mismatch/],
    cause: t`The driver's libraries were updated while its old kernel module stayed loaded.`,
    fix: t`Restart the machine, or unload and reload the nvidia modules.`,
  },
  {
    code: 'driver-not-loaded',
    match: [
      /couldn't communicate with the NVIDIA driver/,
      /Found no NVIDIA driver on your system/,
      /NVML: Driver Not Loaded/,
    ],
    cause: t`The NVIDIA driver is not running. A kernel update or Secure Boot can keep an installed one from loading.`,
    fix: t`Install the driver for the running kernel, restart, and check with nvidia-smi.`,
  },
  {
    code: 'container-without-gpu',
    match: [/could not select device driver .* with capabilities: \[\[gpu/],
    cause: t`Docker has no means of handing the GPU to a container.`,
    fix: t`Install the NVIDIA Container Toolkit and restart Docker.`,
  },
  {
    code: 'gpu-lost',
    match: [/GPU has fallen off the bus/, /GPU is lost\b/],
    cause: t`The GPU stopped answering the system. This is a matter of power, heat or hardware, not of your code.`,
    fix: t`Power the machine off and on, and check the cooling and the power cables.`,
  },
  {
    code: 'profiler-not-permitted',
    match: [/ERR_NVGPUCTRPERM/, /CUPTI_ERROR_INSUFFICIENT_PRIVILEGES/],
    cause: t`The driver lets only administrators read the GPU's performance counters. Root in a container does not count.`,
    fix: t`Ask the host's administrator to allow it (NVreg_RestrictProfilingToAdminUsers=0, or the NVIDIA Control Panel). Timing with CUDA events needs no permission.`,
  },
];
