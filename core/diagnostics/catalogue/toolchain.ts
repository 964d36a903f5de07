/** The toolkit, the host compiler and the options given to them. */
import { t } from '../../../protocol/i18n';
import { pattern, QUOTE, type Entry } from './entry';

export const TOOLCHAIN: Entry[] = [
  {
    code: 'msvc-not-on-path',
    match: [/Cannot find compiler 'cl\.exe' in PATH/],
    cause: t`nvcc needs Microsoft's compiler, cl.exe, even for a file that holds only kernels, and it is not on PATH.`,
    fix: t`Start from the x64 Native Tools prompt of Visual Studio, or name the folder of cl.exe with -ccbin. If there is no such prompt, install the workload "Desktop development with C++".`,
  },
  {
    code: 'host-compiler-missing',
    match: [/Failed to preprocess host compiler properties/],
    cause: t`nvcc could not run the host C++ compiler.`,
    fix: t`Install g++ (or MSVC on Windows), and check the path given to -ccbin.`,
  },
  {
    code: 'nvcc-not-found',
    match: [
      /nvcc: (?:command )?not found|command not found: nvcc|nvcc: 未找到命令|Command 'nvcc' not found/,
      /['"“]nvcc['"”] ?(?:is not recognized|不是内部或外部命令|项识别为)/,
      /No CMAKE_CUDA_COMPILER could be found|Failed to find nvcc|CUDA_HOME environment variable is not set/,
    ],
    cause: t`The CUDA compiler is not installed, or its folder is not on PATH. The driver does not include it.`,
    fix: t`Install the CUDA toolkit, add its bin folder to PATH, and open a new terminal.`,
  },
  {
    code: 'msvc-unsupported',
    match: [/unsupported Microsoft Visual Studio version/],
    cause: t`This toolkit does not accept the installed MSVC. It checks the compiler's own number, not the year in the message: toolkits up to 12.3 refuse Visual Studio 2022 from 17.10 on.`,
    fix: t`Use CUDA 12.4 or later for Visual Studio 2022, and 13.2 or later for 2026. To keep this toolkit, install an older MSVC toolset beside the current one (14.39 for CUDA 12.3).`,
  },
  {
    code: 'msvc-library-refuses-toolkit',
    match: [/STL1002\b.*?CUDA (?<version>\d+\.\d+)/],
    cause: t`MSVC's standard library needs CUDA {version} or later, and -allow-unsupported-compiler does not change that. MATLAB's mexcuda uses an nvcc of its own, which may be older than the one you installed.`,
    fix: t`Use CUDA {version} or later. Where the toolkit cannot change, as in MATLAB, use Visual Studio 2019, or 2022 up to 17.9.`,
  },
  {
    code: 'msvc-traditional-preprocessor',
    match: [/MSVC\/cl\.exe with traditional preprocessor/],
    cause: t`Thrust, CUB and libcu++ need MSVC's conforming preprocessor from CUDA 13.2 on, and nvcc leaves it off.`,
    fix: t`Give nvcc -Xcompiler=/Zc:preprocessor. In Warpbench, add /Zc:preprocessor to "host.extraFlags".`,
  },
  {
    code: 'msvc-32-bit',
    match: [/'cudafe\+\+' died with status 0xC0000005/, /32 bit compilation is only supported for/],
    cause: t`nvcc was most likely paired with the 32-bit MSVC. CUDA programs are 64-bit.`,
    fix: t`Build from the x64 Native Tools prompt, not the plain Developer prompt, or choose the x64 platform.`,
  },
  {
    code: 'cuda-toolset-missing',
    match: [/No CUDA toolset found/, /MSB4019\b.*CUDA [\d.]+\.(?:props|targets)/],
    cause: t`This Visual Studio or Build Tools installation lacks NVIDIA's MSBuild files for the toolkit that the project asks for. The toolkit itself may well be there.`,
    fix: t`Copy the four files in the toolkit's extras\\visual_studio_integration\\MSBuildExtensions to that installation's BuildCustomizations folder. If the project names another CUDA version, choose yours under Build Dependencies, Build Customizations.`,
  },
  {
    code: 'nvcc-failed',
    match: [/MSB3721\b.*nvcc/, /nvcc(?:\.exe)?['" ].{0,2000}(?:exit status|exited with code|exit code) 2\b/],
    cause: t`This only says that nvcc failed. Its own message, if it gave one, comes earlier in the log.`,
    fix: t`Read the first error above. If nvcc printed nothing, check that TMP and TEMP are set and name a writable folder: without them it stops silently with status 2.`,
  },
  {
    code: 'temporary-folder',
    match: [/Could not open output file '?\S*tmpxft/],
    cause: t`nvcc cannot write its temporary files.`,
    fix: t`Set TMPDIR (TMP and TEMP on Windows) to a writable folder with free space and a plain ASCII name.`,
  },
  {
    code: 'stray-nvcc-argument',
    match: [/A single input file is required for a non-link phase/, /Don't know what to do with '/],
    cause: t`nvcc took an argument for a source file. An MSVC option such as /EHsc does this, and so do an empty -I and an unquoted path with a space.`,
    fix: t`Pass host options as -Xcompiler=/EHsc (in Warpbench, under "host.extraFlags"), quote paths, and remove empty options.`,
  },
  {
    code: 'unknown-nvcc-option',
    match: [/nvcc[^:]*: Unknown option '(?<option>[^']+)'/],
    cause: t`nvcc has no option {option}. It may belong to the host compiler, or to another version of the toolkit.`,
    fix: t`If it is for the host compiler, write -Xcompiler={option} (in Warpbench, move it to "host.extraFlags"). Otherwise remove it.`,
  },
  {
    code: 'gcc-unsupported',
    match: [/unsupported GNU version! gcc (?:versions later than )?(?<version>\d+(?:\.\d+)?)/],
    cause: t`The system's gcc is too new for this toolkit, whose limit is at version {version}.`,
    fix: t`Install a gcc within that limit beside the current one and name it with -ccbin (CMAKE_CUDA_HOST_COMPILER in CMake), or install a newer toolkit.`,
  },
  {
    code: 'clang-unsupported',
    match: [/unsupported (?:\w+ )?clang version/],
    cause: t`This toolkit does not accept the installed clang as its host compiler.`,
    fix: t`Name gcc or an older clang with -ccbin, or install a newer toolkit.`,
  },
  {
    code: 'gcc-library-too-new',
    match: [
      /parameter packs not expanded with .\.\.\..(?<=std_function\.h.*)/,
      /identifier "_Float(?:32|64|128)x?" is undefined/,
    ],
    cause: t`This nvcc cannot read the headers of the system's newer gcc. Your own code is not at fault.`,
    fix: t`Install a newer toolkit, or name an older gcc with -ccbin.`,
  },
  {
    code: 'glibc-too-new',
    match: [
      /exception specification is incompatible with that of previous function "(?<name>(?:cospi|sinpi|rsqrt)f?)"/,
    ],
    cause: t`glibc 2.41 and later declare {name} differently from this toolkit's math header. Another gcc will not help, since it uses the same glibc.`,
    fix: t`Install a newer toolkit, or add noexcept(true) to that declaration in the toolkit's crt/math_functions.h.`,
  },
  {
    code: 'unsupported-architecture',
    match: [
      /Unsupported gpu architecture '(?<architecture>\w+)'/,
      /Value '(?<architecture>(?:sm|compute)_\w+)' is not defined for option/,
    ],
    cause: t`This toolkit cannot compile for {architecture}. CUDA 12 dropped the targets below 50 and CUDA 13 those below 75, and a new GPU needs a toolkit from its own time.`,
    fix: t`Replace {architecture} with a target that \`nvcc --list-gpu-code\` lists, or install a toolkit that has it.`,
  },
  {
    code: 'deprecated-architecture',
    match: [
      /architectures? (?:is|are) deprecated, and may be removed/,
      /Support for offline compilation for architectures prior to/,
    ],
    cause: t`The build targets GPUs that a later toolkit will drop. The program is not affected yet.`,
    fix: t`Target only the GPUs that you use, or add -Wno-deprecated-gpu-targets.`,
  },
  {
    code: 'architecture-pair',
    match: [/Incompatible code generation requested/],
    cause: t`A -gencode option asks for machine code older than the compute_ level that it is made from.`,
    fix: t`Use the same number in both halves, as in -gencode=arch=compute_90,code=sm_90.`,
  },
  {
    code: 'nvcc-option-value',
    match: [/Value '(?<value>[^']*)' is not defined for option '(?<option>[^']+)'/],
    cause: t`This nvcc does not accept {value} for its option {option}.`,
    fix: t`Choose a value that \`nvcc --help\` lists, or install a newer toolkit.`,
  },
  {
    code: 'source-code-page',
    match: [/\bC4819\b/],
    cause: t`MSVC reads the file in the system's code page, and the file is in another encoding. A misread comment can swallow the line after it.`,
    fix: t`Save sources as UTF-8 and pass /utf-8, which for .cu files is -Xcompiler=/utf-8.`,
  },
  {
    code: 'localised-show-includes',
    match: [
      /(?:注意: 包含文件|注意: 包含檔案|メモ: インクルード ファイル|참고: 포함 파일|Hinweis: Einlesen der Datei): /,
    ],
    cause: t`The build tool does not recognise MSVC's translated list of headers, so editing a header will rebuild nothing.`,
    fix: t`Install Visual Studio's English language pack, set VSLANG=1033 and configure the build afresh.`,
  },
  {
    code: 'compiler-out-of-memory',
    match: [
      /Killed signal terminated program cc1plus/,
      /'(?:cicc|ptxas|cudafe\+\+)' died due to signal 9/,
      /\bC1060\b ?:/,
    ],
    cause: t`The compiler was stopped, most likely because the machine ran out of memory.`,
    fix: t`Compile fewer files at once, target fewer architectures, or unroll less.`,
  },
  {
    code: 'clang-given-nvcc-options',
    match: [
      pattern`[Uu]nknown argument:? ${QUOTE}(?<option>--?(?:rdc|gencode|generate-code|expt-|extended-lambda|Xcompiler|Xptxas|forward-unknown|ccbin|lineinfo|maxrregcount|use_fast_math|options-file)[^'"]*)`,
    ],
    cause: t`clang or clangd was given nvcc's command line, and {option} is an option that only nvcc has.`,
    fix: t`Remove nvcc's options (in .clangd, under CompileFlags: Remove), and add --cuda-gpu-arch and --cuda-path.`,
  },
  {
    code: 'clang-default-architecture',
    match: [
      /GPU arch (?<architecture>sm_\w+) is supported by CUDA versions between/,
      /cannot find libdevice for (?<architecture>sm_\w+)/,
    ],
    cause: t`clang is compiling for {architecture}, often its own default, and finds no toolkit that has it.`,
    fix: t`Add --cuda-gpu-arch with a target that the toolkit has, and --cuda-path with its folder.`,
  },
  {
    code: 'clang-older-than-toolkit',
    match: [
      /__clang_cuda_\w+\.h.*(?:no template named 'texture'|file not found)/,
      /'(?:texture_fetch_functions|curand_mtgp32_kernel)\.h' file not found/,
    ],
    cause: t`clang's own CUDA headers use something that this toolkit does not have. Your code is not at fault.`,
    fix: t`Use a newer clang. If the missing header is cuRAND's, install that part of the toolkit.`,
  },
  {
    code: 'disk-full',
    // After a short write, gcc names whichever error it last saw.
    match: [/\bwhen writing output to /],
    cause: t`A tool could not write its output. Usually the disk is full.`,
    fix: t`Free some space, or set WARPBENCH_CACHE to a folder that has room.`,
  },
  {
    code: 'intellisense',
    match: [/\bE0020\b.*"(?:__syncthreads|threadIdx|blockIdx|blockDim|gridDim|atomic[A-Z]\w+)"/],
    cause: t`This comes from Visual Studio's editor, which reads the file as plain C++. It does not fail the build.`,
    fix: t`Include <device_launch_parameters.h>, and set the Error List to Build Only.`,
  },
];
