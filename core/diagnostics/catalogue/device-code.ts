/** What ptxas and nvlink say about compiled device code. */
import { t } from '../../../protocol/i18n';
import type { Entry } from './entry';

export const DEVICE_CODE: Entry[] = [
  {
    code: 'device-function-in-other-file',
    match: [/Unresolved extern function '(?<name>[^']+)'/],
    cause: t`Device code calls \`{name}\`, whose body is not in this file. By default each file must hold all its device code.`,
    fix: t`Turn on relocatable device code ("cuda.relocatable", or -rdc=true), or move the body into a header.`,
  },
  {
    code: 'device-symbol-undefined',
    match: [/Undefined reference to '(?<name>[^']+)' in '/],
    cause: t`The device link found no definition of \`{name}\`.`,
    fix: t`Build the file that defines it, as relocatable device code too, and check that the definition says __device__ or __constant__.`,
  },
  {
    code: 'too-much-shared-memory',
    match: [
      /function '(?<name>[^']+)' uses too much shared data \((?<used>0x[\da-f]+) bytes.*?, (?<limit>0x[\da-f]+) max/,
    ],
    cause: t`\`{name}\` declares {used} bytes of shared memory, and fixed-size arrays may total {limit}.`,
    fix: t`Use smaller tiles. For more, declare the array extern __shared__ and raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute.`,
  },
  {
    code: 'too-much-constant-memory',
    match: [/uses too much global constant data \((?<used>0x[\da-f]+) bytes, (?<limit>0x[\da-f]+) max/],
    cause: t`The __constant__ variables take {used} bytes, and there is room for {limit}.`,
    fix: t`Declare the largest tables __device__, or pass them as const __restrict__ pointers.`,
  },
  {
    code: 'callee-needs-more-registers',
    match: [
      /function '(?<kernel>[^']+)' with max regcount of (?<limit>\d+) calls function '(?<name>[^']+)' with regcount of (?<used>\d+)/,
    ],
    cause: t`\`{kernel}\` may use {limit} registers, but \`{name}\` was compiled apart from it and uses {used}.`,
    fix: t`Limit the file that defines \`{name}\` to {limit} registers ("cuda.maxRegisters", or -maxrregcount), or loosen the kernel's limit.`,
  },
  {
    code: 'instruction-needs-newer-architecture',
    match: [/(?:Feature|Instruction|Modifier) '(?<name>[^']+)' requires \.target (?<architecture>sm_\w+) or higher/],
    cause: t`The code uses {name}, which GPUs have from {architecture} on, and the build targets an older one.`,
    fix: t`Target {architecture} or later ("cuda.architectures", or -arch), or guard the code with #if __CUDA_ARCH__.`,
  },
  {
    code: 'instruction-not-on-architecture',
    match: [/(?:Feature|Instruction) '(?<name>[^']+)' not supported on \.target '?(?<architecture>sm_\w+)/],
    cause: t`{name} is not available when compiling for {architecture}.`,
    fix: t`Use the _sync form of a warp function. An instruction special to one GPU needs its own target, such as sm_90a.`,
  },
  {
    code: 'ptx-newer-than-assembler',
    match: [/Unsupported \.version (?<version>[\d.]+); current version is '(?<known>[\d.]+)'/],
    cause: t`The PTX is version {version}, and this ptxas or driver reads up to {known}.`,
    fix: t`Update the driver, and check that nvcc and ptxas on PATH are from the same toolkit.`,
  },
  {
    code: 'launch-bounds-ignored',
    match: [/Value of (?:maxntid|threads per SM|minnctapersm),? for entry (?<name>.+?) is out of range/],
    cause: t`The __launch_bounds__ of \`{name}\` ask for more threads or blocks than the GPU can hold, so they are ignored.`,
    fix: t`Keep the first number within 1,024, and the product of the two within a multiprocessor's threads.`,
  },
  {
    code: 'register-limit-too-low',
    match: [/adjusting per thread register count of (?<asked>\d+) to lower bound of (?<least>\d+)/],
    cause: t`The register limit of {asked} is below the least that this architecture works with, so {least} is used.`,
    fix: t`Raise "cuda.maxRegisters" (-maxrregcount) to {least} or more.`,
  },
  {
    code: 'stack-size-unknown',
    match: [/Stack size for entry function '(?<name>[^']+)' cannot be statically determined/],
    cause: t`\`{name}\` recurses or calls through a pointer, so its threads get the default stack, which may be too small.`,
    fix: t`Turn the recursion into a loop, or raise cudaLimitStackSize with cudaDeviceSetLimit.`,
  },
];
