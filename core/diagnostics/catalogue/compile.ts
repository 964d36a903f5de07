/** Faults in the source, as nvcc's front end and the host compilers report them. */
import { t } from '../../../protocol/i18n';
import { pattern, QUOTE, unknownName, type Entry } from './entry';

const DEVICE_WORD =
  /threadIdx|blockIdx|blockDim|gridDim|warpSize|__syncthreads|__global__|__device__|__host__|__shared__|__constant__/;
const LAUNCH = /<<\s*</;
/** Old compilers and MSVC do not quote the source. */
const LAUNCH_OR_UNKNOWN = /<<\s*<|^$/;

const REMOVED_PROPERTY =
  /clockRate|memoryClockRate|deviceOverlap|kernelExecTimeoutEnabled|computeMode|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch/;
const CUDA_HEADER = /cuda(?:_runtime(?:_api)?|_fp16)?\.h|device_launch_parameters\.h/;
const LIBRARY_HEADER = /(?:cublas|cufft|curand|cusparse|cusolver|cudnn|nccl|nvrtc|npp|nvjpeg|cupti|nvml)\w*\.h/;

const missingHeader = (name: RegExp): RegExp[] => [
  pattern`(?:error|c\+\+|错误)[:：] ?(?<name>${name})[:：] ?(?:No such file|没有那个文件)`,
  pattern`'(?<name>${name})' file not found`,
  pattern`(?:cannot|could not) open source file "(?<name>${name})"`,
  pattern`C1083\b[^'"“]*${QUOTE}(?<name>${name})${QUOTE}`,
];

export const COMPILE: Entry[] = [
  {
    code: 'cuda-in-host-file',
    match: [
      ...unknownName(DEVICE_WORD),
      { text: /expected primary-expression before .[<>]. token/, source: LAUNCH_OR_UNKNOWN },
      { text: pattern`C2059\b.*${QUOTE}<${QUOTE}`, source: LAUNCH_OR_UNKNOWN },
      { text: /expected expression/, source: LAUNCH },
    ],
    cause: t`CUDA code reached the plain C++ compiler, which knows neither <<< >>> nor names such as threadIdx. That happens in a .cpp file, and in any header that one includes.`,
    fix: t`Compile the file as CUDA (rename it to .cu, or give nvcc -x cu), or move kernels and launches to a .cu file and call them through an ordinary function.`,
  },
  {
    code: 'constexpr-call-from-device',
    match: [/calling a constexpr __host__ function\("(?<name>.+?)"\) from/],
    cause: t`\`{name}\` is a constexpr function for the host, and nvcc lets device code call those only on request.`,
    fix: t`Add --expt-relaxed-constexpr to nvcc's options ("cuda.extraFlags"), or use a device function such as min or fmaxf.`,
  },
  {
    code: 'standard-library-in-device-code',
    match: [
      /calling a __host__ function\("(?<name>std::.+?)"\) from a (?:__host__ )?__(?:global|device)__/,
      /identifier "(?<name>std::.+?) ?" is undefined in device code/,
    ],
    cause: t`\`{name}\` is part of the C++ standard library, which does not run on the GPU.`,
    fix: t`Pass kernels plain pointers and sizes, print with printf, and look in <cuda/std/...> for device versions of array, complex and the like.`,
  },
  {
    code: 'host-call-from-device',
    match: [
      /calling a __host__ function ?\("(?<name>.+?)"\) from a (?:__host__ )?__(?:global|device)__/,
      /reference to __host__ function '(?<name>[^']+)' in /,
    ],
    cause: t`\`{name}\` is compiled only for the CPU, and code on the GPU calls it. Constructors and operators need a qualifier like any other function.`,
    fix: t`Put __host__ __device__ before its declaration, or __device__ if only the GPU calls it.`,
  },
  {
    code: 'host-variable-in-device-code',
    match: [
      /a host variable "(?<name>[^"]+)" cannot be directly/,
      /identifier "(?<name>[^"]+?) ?" is undefined in device code/,
    ],
    cause: t`\`{name}\` exists only on the host, so device code cannot reach it.`,
    fix: t`Pass a variable to the kernel as an argument, or declare it __constant__ or __device__. Mark a function __host__ __device__.`,
  },
  {
    code: 'device-call-from-host',
    match: [/calling a __device__ function ?\("(?<name>.+?)"\) from a __host__/],
    cause: t`\`{name}\` is compiled only for the GPU, and host code calls it.`,
    fix: t`Call it from a kernel, or mark it __host__ __device__ if it can run on both.`,
  },
  {
    code: 'device-variable-in-host-code',
    match: [/a __(?:device|constant|shared)__ variable "(?<name>[^"]+)" cannot be directly/],
    cause: t`\`{name}\` is in the GPU's memory. Host code that names it gets a placeholder, which kernels never see.`,
    fix: t`Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare it __managed__.`,
  },
  {
    code: 'extern-device-variable',
    match: [/extern declaration of the entity (?<name>.+?) is treated as a static definition/],
    cause: t`Without relocatable device code, this file gets its own copy of \`{name}\`, filled with zeros. What another file stores in it never arrives here.`,
    fix: t`Turn on relocatable device code ("cuda.relocatable", or -rdc=true). If no other file defines it, remove \`extern\`.`,
  },
  {
    code: 'launch-from-device',
    match: [/kernel launch from __device__ or __global__ functions requires separate compilation/],
    cause: t`A kernel launches another kernel, which needs the device link step.`,
    fix: t`Turn on relocatable device code ("cuda.relocatable", or -rdc=true with -lcudadevrt).`,
  },
  {
    code: 'launch-not-configured',
    match: [/a __global__ function call must be configured/, /call to global function '?\S+ not configured/],
    cause: t`A kernel is called like an ordinary function.`,
    fix: t`Give it a grid and a block: kernel<<<blocks, threads>>>(arguments).`,
  },
  {
    code: 'launch-of-non-kernel',
    match: [/a (?:host|__device__|device) function call cannot be configured/],
    cause: t`The function before <<< >>> is not a kernel.`,
    fix: t`Mark it __global__, or call it without <<< >>>.`,
  },
  {
    code: 'kernel-returns-value',
    match: [/a __global__ function must have a void return type/],
    cause: t`A kernel runs in many threads after its launch has returned, so it cannot return a value.`,
    fix: t`Make it void, and write results through a pointer to device memory.`,
  },
  {
    code: 'kernel-is-member',
    match: [/__global__ function or function template cannot be a member function/],
    cause: t`A kernel cannot be a member of a class.`,
    fix: t`Make it a free function that takes the object as an argument and calls a __device__ member.`,
  },
  {
    code: 'kernel-arguments-too-large',
    match: [/Formal parameter space overflowed \((?<used>\d+) bytes required, max (?<limit>\d+) bytes/],
    cause: t`The kernel's arguments take {used} bytes, and at most {limit} can be passed.`,
    fix: t`Copy the large argument to device memory and pass a pointer.`,
  },
  {
    code: 'shared-array-size',
    match: [
      {
        text: /variable length array cannot have static storage duration|expression must have a constant value|storage size of .* isn.t constant/,
        source: /__shared__|\(\(shared\)\)/,
      },
    ],
    cause: t`The size of a __shared__ array must be known when compiling.`,
    fix: t`Use a constant, or declare \`extern __shared__ T name[];\` and give the size in bytes as the third launch argument.`,
  },
  {
    code: 'device-variable-initializer',
    match: [
      /(?:dynamic initialization is not supported|initializer not allowed) for (?:an? )?(?:function-scope static )?__(?:device|constant|shared)__/,
    ],
    cause: t`No code runs to initialise a variable in device memory, so its constructor or initial value cannot be computed.`,
    fix: t`Give it an empty constructor, and set it in a kernel or with cudaMemcpyToSymbol.`,
  },
  {
    code: 'exceptions-in-device-code',
    match: [/device code does not support exception handling/],
    cause: t`The GPU cannot throw or catch.`,
    fix: t`Write an error code to memory for the host to check, or use assert.`,
  },
  {
    code: 'extended-lambda',
    match: [/annotation on lambda requires --(?:expt-)?extended-lambda/],
    cause: t`nvcc accepts a lambda marked __device__ in host code only on request.`,
    fix: t`Add --extended-lambda to nvcc's options ("cuda.extraFlags").`,
  },
  {
    code: 'atomic-type',
    match: [/no instance of overloaded function "(?<name>atomic[A-Z]\w*)" matches/],
    cause: t`\`{name}\` exists only for certain types, and its first argument must be a pointer to one of them.`,
    fix: t`Use int, unsigned or unsigned long long. atomicAdd also takes float, and double from sm_60; for other cases, loop on atomicCAS.`,
  },
  {
    code: 'texture-references-removed',
    match: [
      /\btexture is not a template|no template named 'texture'/,
      ...unknownName(/texture|cuda(?:Bind|Unbind)Texture\w*|cudaBindSurfaceToArray/),
    ],
    cause: t`CUDA 12 removed texture references: texture<...> variables, cudaBindTexture and their relatives.`,
    fix: t`Create a cudaTextureObject_t with cudaCreateTextureObject and pass it to the kernel, or build with CUDA 11.`,
  },
  {
    code: 'device-property-removed',
    match: [
      pattern`cudaDeviceProp${QUOTE}[^"]{0,40}? has no member (?:named )?${QUOTE}(?<name>${REMOVED_PROPERTY})${QUOTE}`,
      pattern`(?:C2039\b|no member named)(?=.*cudaDeviceProp).*?${QUOTE}(?<name>${REMOVED_PROPERTY})${QUOTE}`,
    ],
    cause: t`CUDA 13 removed \`{name}\` from cudaDeviceProp.`,
    fix: t`Ask cudaDeviceGetAttribute for it, as in cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, device).`,
  },
  {
    code: 'thread-api-removed',
    match: unknownName(/cudaThread(?:Synchronize|Exit|[GS]etLimit|[GS]etCacheConfig)/),
    cause: t`CUDA 13 removed \`{name}\` with the other cudaThread functions.`,
    fix: t`Write cudaDevice in place of cudaThread. cudaThreadExit became cudaDeviceReset.`,
  },
  {
    code: 'warp-function-needs-mask',
    match: [
      ...unknownName(/__shfl(?:_up|_down|_xor)?|__any|__all|__ballot/),
      /function "(?<name>__(?:shfl\w*|any|all|ballot))(?:\(.*?\))?" was declared deprecated/,
    ],
    cause: t`\`{name}\` assumes that a warp moves in step, which GPUs from sm_70 on do not promise.`,
    fix: t`Call {name}_sync, with the mask of the lanes that take part as its first argument: 0xffffffff for all.`,
  },
  {
    code: 'function-needs-newer-architecture',
    match: [/identifier "(?<name>__reduce_\w+_sync|__match_(?:any|all)_sync|__nanosleep|__dp[24]a)" is undefined/],
    cause: t`\`{name}\` does not exist on the oldest architecture that this build targets.`,
    fix: t`Raise "cuda.architectures" (-arch), or guard the call with #if __CUDA_ARCH__.`,
  },
  {
    code: 'cuda-header-missing',
    match: missingHeader(CUDA_HEADER),
    cause: t`Only nvcc finds {name} by itself. This compiler was not told where the toolkit's headers are.`,
    fix: t`Add the toolkit's include folder with -I, or in CMake link the target to CUDA::cudart.`,
  },
  {
    code: 'samples-header-missing',
    match: missingHeader(/helper_\w+\.h|cutil\w*\.h/),
    cause: t`{name} came with NVIDIA's samples, and is not part of the toolkit.`,
    fix: t`Add the Common folder of NVIDIA's cuda-samples to the include directories ("includeDirs"). The cutil headers are gone for good: use helper_cuda.h.`,
  },
  {
    code: 'library-header-missing',
    match: missingHeader(LIBRARY_HEADER),
    cause: t`{name} belongs to an NVIDIA library that is not installed, or not on the include path.`,
    fix: t`Install the library's development package, or add its folder to the include directories ("includeDirs").`,
  },
  {
    code: 'header-missing',
    match: missingHeader(/[\w./\\+-]+\.(?:h|hpp|hh|cuh|inl)/),
    cause: t`{name} is in none of the folders that the compiler searches.`,
    fix: t`Check its spelling and case, and add its folder to the include directories ("includeDirs", or -I).`,
  },
  {
    code: 'full-width-punctuation',
    match: [
      /(?:before|identifier) ['‘"]\w*(?:[\uff01-\uff5e]|\\U0000ff[0-5])/,
      {
        text: /expected an? |unrecognized token|stray .\\\d+. in program|extended character \S+ is not valid|unexpected character <U\+|character <U\+\w+> not allowed/,
        // Outside comments and strings. nvcc quotes such a character as an escape.
        source:
          /^(?:(?!\/[/*])[^"])*(?:[\u00a0\u2018-\u201d\u3000-\u3002\uff01-\uff5e]|\\U0000(?:ff[0-5]|300[0-2]|201[89cd]))/,
      },
    ],
    cause: t`The line has a character that only looks like ASCII, from an input method or pasted from a page.`,
    fix: t`Retype its punctuation, quotes and spaces with an English keyboard layout.`,
  },
];
