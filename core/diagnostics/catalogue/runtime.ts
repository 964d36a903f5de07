/** The errors that CUDA's runtime, driver and libraries return to a running program. */
import { pattern, type Entry } from './entry';

export interface RuntimeError extends Omit<Entry, 'match'> {
  /** After `cudaError`. */
  name: string;
  /** After `CUDA_ERROR_`. */
  driverName?: string;
  /** What cudaGetErrorString gives. */
  text: string;
  /** Any program might print those words, so the line must also mention CUDA. */
  isCommonPhrase?: boolean;
  /** Left out below 100, where CUDA 10.1 renumbered most errors and the libraries have statuses of their own. */
  number?: number;
  also?: RegExp[];
}

const FIND_THE_LINE = 'Find the line with `warpbench sanitize`.';

export const RUNTIME_ERRORS: RuntimeError[] = [
  {
    code: 'insufficient-driver',
    name: 'InsufficientDriver',
    text: 'CUDA driver version is insufficient for CUDA runtime version',
    number: 35,
    also: [/The NVIDIA driver on your system is too old/],
    cause: 'There is no NVIDIA driver, or it is older than the toolkit that built the program.',
    fix: 'Check with nvidia-smi: CUDA 12 needs driver 525 and CUDA 13 needs 580. Update it, or build with an older toolkit. With no GPU, run on the CPU device.',
  },
  {
    code: 'call-needs-newer-driver',
    name: 'CallRequiresNewerDriver',
    driverName: 'CALL_REQUIRES_NEWER_DRIVER',
    text: 'API call is not supported in the installed CUDA driver',
    cause: 'The program calls a function that is newer than the driver.',
    fix: 'Update the driver.',
  },
  {
    code: 'stub-driver',
    name: 'StubLibrary',
    driverName: 'STUB_LIBRARY',
    text: 'CUDA driver is a stub library',
    cause: "The program loaded the toolkit's stand-in for the driver, which is only for linking.",
    fix: 'Take the stubs folder out of LD_LIBRARY_PATH and the run path.',
  },
  {
    code: 'no-device',
    name: 'NoDevice',
    driverName: 'NO_DEVICE',
    text: 'no CUDA-capable device is detected',
    number: 100,
    cause: 'The driver sees no GPU that this process may use.',
    fix: 'Check nvidia-smi and CUDA_VISIBLE_DEVICES. A container needs --gpus all, and a cluster job must ask for a GPU. With none, run on the CPU device.',
  },
  {
    code: 'invalid-device',
    name: 'InvalidDevice',
    driverName: 'INVALID_DEVICE',
    text: 'invalid device ordinal',
    number: 101,
    cause: 'The program chose a GPU number that does not exist.',
    fix: 'Choose one below cudaGetDeviceCount. The GPUs in CUDA_VISIBLE_DEVICES are numbered again from 0.',
  },
  {
    code: 'device-busy',
    name: 'DevicesUnavailable',
    driverName: 'DEVICE_UNAVAILABLE',
    text: 'CUDA-capable device(s) is/are busy or unavailable',
    also: [/all CUDA-capable devices are busy or unavailable/],
    cause: 'The GPU accepts no new process. It may be in exclusive mode and held by another.',
    fix: 'See who has it with nvidia-smi, and wait or choose another GPU.',
  },
  {
    code: 'driver-mismatch',
    name: 'SystemDriverMismatch',
    driverName: 'SYSTEM_DRIVER_MISMATCH',
    text: 'system has unsupported display driver / cuda driver combination',
    number: 803,
    cause: "The driver's library and its kernel module are different versions.",
    fix: 'Restart after a driver update. In a container, take any cuda/compat folder out of the library path.',
  },
  {
    code: 'forward-compatibility',
    name: 'CompatNotSupportedOnDevice',
    driverName: 'COMPAT_NOT_SUPPORTED_ON_DEVICE',
    text: 'forward compatibility was attempted on non supported HW',
    number: 804,
    cause: 'A libcuda newer than the kernel module was loaded, which this GPU does not allow.',
    fix: "Restart if the driver was just updated. Otherwise remove the cuda-compat package, or update the host's driver.",
  },
  {
    code: 'system-not-ready',
    name: 'SystemNotReady',
    driverName: 'SYSTEM_NOT_READY',
    text: 'system not yet initialized',
    isCommonPhrase: true,
    number: 802,
    cause: 'A service that the GPUs need is not running. On machines with NVSwitch that is the fabric manager.',
    fix: 'Start nvidia-fabricmanager, in the same version as the driver.',
  },
  {
    code: 'initialization-failed',
    name: 'InitializationError',
    driverName: 'NOT_INITIALIZED',
    text: 'initialization error',
    isCommonPhrase: true,
    also: [/Cannot re-initialize CUDA in forked subprocess/],
    cause: 'CUDA could not start in this process. It cannot in a child forked after the parent has used it.',
    fix: 'Fork before the first CUDA call, or spawn a new process. With the driver API, call cuInit(0) first.',
  },
  {
    code: 'call-during-exit',
    name: 'CudartUnloading',
    driverName: 'DEINITIALIZED',
    text: 'driver shutting down',
    isCommonPhrase: true,
    cause: 'CUDA was called while the program was exiting, usually by the destructor of a global or static object.',
    fix: 'Free device resources before main returns.',
  },
  {
    code: 'no-kernel-image',
    name: 'NoKernelImageForDevice',
    driverName: 'NO_BINARY_FOR_GPU',
    text: 'no kernel image is available for execution on the device',
    number: 209,
    also: [/CUDA capability sm_\d+ is not compatible with the current PyTorch/],
    cause: "The program holds no code for this GPU's architecture.",
    fix: 'Find it with `nvidia-smi --query-gpu=compute_cap --format=csv`, add it to "cuda.architectures" (or -gencode), and rebuild.',
  },
  {
    code: 'invalid-device-function',
    name: 'InvalidDeviceFunction',
    text: 'invalid device function',
    cause: 'The kernel was not compiled for this GPU, or what was launched is not a kernel.',
    fix: 'Add the GPU\'s architecture to "cuda.architectures" (or -gencode), and rebuild everything with one toolkit.',
  },
  {
    code: 'invalid-kernel-image',
    name: 'InvalidKernelImage',
    driverName: 'INVALID_IMAGE',
    text: 'device kernel image is invalid',
    number: 200,
    cause: 'The driver cannot read the compiled kernels. They are damaged, or from a toolkit too new for it.',
    fix: 'Rebuild for this GPU, and update the driver.',
  },
  {
    code: 'ptx-too-new',
    name: 'UnsupportedPtxVersion',
    driverName: 'UNSUPPORTED_PTX_VERSION',
    text: 'the provided PTX was compiled with an unsupported toolchain',
    number: 222,
    cause: 'The program has no machine code for this GPU, and its PTX is from a toolkit newer than the driver.',
    fix: 'Build for the GPU\'s own sm_ target ("cuda.architectures", or -arch=native), or update the driver.',
  },
  {
    code: 'ptx-compilation-failed',
    name: 'InvalidPtx',
    driverName: 'INVALID_PTX',
    text: 'a PTX JIT compilation failed',
    number: 218,
    cause: "The driver could not compile the program's PTX for this GPU.",
    fix: "Build for the GPU's own sm_ target, so that ptxas names the fault when compiling.",
  },
  {
    code: 'launch-out-of-resources',
    name: 'LaunchOutOfResources',
    driverName: 'LAUNCH_OUT_OF_RESOURCES',
    text: 'too many resources requested for launch',
    number: 701,
    cause:
      "The kernel did not run: its registers per thread, times the block's threads, exceed the 65,536 that a block has. Debug builds use more registers.",
    fix: 'Use a smaller block, add __launch_bounds__, or limit registers ("cuda.maxRegisters", or -maxrregcount). A block of 1,024 threads allows 64.',
  },
  {
    code: 'invalid-launch-configuration',
    name: 'InvalidConfiguration',
    text: 'invalid configuration argument',
    cause: 'The kernel did not run: its grid or block has a size of zero, or one over the limit.',
    fix: 'Keep a block within 1,024 threads in all and 64 in z, and a grid within 65,535 blocks in y and z. Check that the grid comes first in <<< >>>, and that a division did not round it to 0.',
  },
  {
    code: 'cooperative-launch-too-large',
    name: 'CooperativeLaunchTooLarge',
    driverName: 'COOPERATIVE_LAUNCH_TOO_LARGE',
    text: 'too many blocks in cooperative launch',
    number: 720,
    cause: 'All blocks of a cooperative launch must be on the GPU at once, and these do not fit.',
    fix: 'Launch at most cudaOccupancyMaxActiveBlocksPerMultiprocessor blocks for each multiprocessor, and loop over the data.',
  },
  {
    code: 'launch-timed-out',
    name: 'LaunchTimeout',
    driverName: 'LAUNCH_TIMEOUT',
    text: 'the launch timed out and was terminated',
    number: 702,
    cause:
      "This GPU drives a display, and the system's watchdog ends a kernel that keeps it busy: on Windows, after about 2 seconds.",
    fix: 'Check for an endless loop. Split the work into shorter launches, use a GPU with no display, or raise TdrDelay and restart Windows.',
  },
  {
    code: 'illegal-address',
    name: 'IllegalAddress',
    driverName: 'ILLEGAL_ADDRESS',
    text: 'an illegal memory access was encountered',
    number: 700,
    also: [/Invalid __(?:global|shared|local)__ (?:read|write|atomic) of size/],
    cause:
      'A kernel used memory that is not its own: an index past the end, a host pointer, or freed memory. Kernels run in the background, so the call that reports this is often a later one.',
    fix: `Check that surplus threads return early and that pointers come from cudaMalloc. ${FIND_THE_LINE}`,
  },
  {
    code: 'misaligned-address',
    name: 'MisalignedAddress',
    driverName: 'MISALIGNED_ADDRESS',
    text: 'misaligned address',
    isCommonPhrase: true,
    number: 716,
    cause:
      'A kernel used a value at an address that is not a multiple of its size, usually after casting a pointer to a wider type such as float4.',
    fix: `Round offsets up to the type's size, and put the widest type first in shared memory. ${FIND_THE_LINE}`,
  },
  {
    code: 'launch-failure',
    name: 'LaunchFailure',
    driverName: 'LAUNCH_FAILED',
    text: 'unspecified launch failure',
    number: 719,
    cause: 'A kernel crashed as it ran, most often on a bad pointer or an index past the end of shared memory.',
    fix: FIND_THE_LINE,
  },
  {
    code: 'illegal-instruction',
    name: 'IllegalInstruction',
    driverName: 'ILLEGAL_INSTRUCTION',
    text: 'an illegal instruction was encountered',
    number: 715,
    cause:
      'A kernel reached an instruction that it could not carry out. A bad function pointer or a warp function with the wrong mask can do this.',
    fix: `Check that each mask includes the calling lane. ${FIND_THE_LINE}`,
  },
  {
    code: 'invalid-program-counter',
    name: 'InvalidPc',
    driverName: 'INVALID_PC',
    text: 'invalid program counter',
    isCommonPhrase: true,
    number: 718,
    cause: 'A kernel jumped to an address that holds no device code, such as that of a host function.',
    fix: 'Take function addresses, and construct objects that have virtual functions, on the device.',
  },
  {
    code: 'device-stack-overflow',
    name: 'HardwareStackError',
    driverName: 'HARDWARE_STACK_ERROR',
    text: 'hardware stack error',
    isCommonPhrase: true,
    number: 714,
    cause: "A thread's stack overflowed or was overwritten.",
    fix: 'Recurse less deeply, or raise cudaLimitStackSize with cudaDeviceSetLimit.',
  },
  {
    code: 'invalid-address-space',
    name: 'InvalidAddressSpace',
    driverName: 'INVALID_ADDRESS_SPACE',
    text: 'operation not supported on global/shared address space',
    number: 717,
    cause: 'A kernel used an instruction on the wrong kind of memory, such as an atomic on a local variable.',
    fix: 'Use atomics only on global or shared memory.',
  },
  {
    code: 'device-assert',
    name: 'Assert',
    driverName: 'ASSERT',
    text: 'device-side assert triggered',
    number: 710,
    cause: 'An assert failed in a kernel. Every later CUDA call of the process fails with the same error.',
    fix: 'Read the earlier line that names the assertion and its thread. CUDA_LAUNCH_BLOCKING=1 makes the launch itself report it.',
  },
  {
    code: 'out-of-device-memory',
    name: 'MemoryAllocation',
    driverName: 'OUT_OF_MEMORY',
    text: 'out of memory',
    isCommonPhrase: true,
    also: [
      /CU(?:BLAS|SPARSE|SOLVER|DNN)_STATUS_ALLOC_FAILED|CUFFT_ALLOC_FAILED/,
      /cupy\.cuda\.memory\.OutOfMemoryError/,
    ],
    cause: 'The GPU has less free memory than was asked for.',
    fix: 'See what else uses it with nvidia-smi. Check for a size that overflowed an int, free what loops allocate, or work in pieces.',
  },
  {
    code: 'invalid-copy-direction',
    name: 'InvalidMemcpyDirection',
    text: 'invalid copy direction for memcpy',
    cause: 'The direction given to a copy is not one that this function takes.',
    fix: 'Check the order of the arguments, or pass cudaMemcpyDefault.',
  },
  {
    code: 'invalid-pitch',
    name: 'InvalidPitchValue',
    text: 'invalid pitch argument',
    cause: "A pitch is smaller than the row's width, or too large.",
    fix: 'Give widths and pitches in bytes, and use the pitch that cudaMallocPitch returned for the device side.',
  },
  {
    code: 'invalid-symbol',
    name: 'InvalidSymbol',
    text: 'invalid device symbol',
    cause:
      'What was passed as a symbol is not a __device__ or __constant__ variable, or the program has no code for this GPU.',
    fix: 'Pass the variable itself, with no quotes and no &. Check "cuda.architectures" too.',
  },
  {
    code: 'invalid-device-pointer',
    name: 'InvalidDevicePointer',
    text: 'invalid device pointer',
    cause: 'The pointer did not come from cudaMalloc, or has been freed already.',
    fix: 'Free each allocation once, with the function that pairs with the one that made it.',
  },
  {
    code: 'symbol-not-found',
    name: 'SymbolNotFound',
    driverName: 'NOT_FOUND',
    text: 'named symbol not found',
    number: 500,
    cause: 'The module has no kernel or variable of that name for this GPU. C++ changes the names of functions.',
    fix: 'Declare the kernel extern "C", and check the architectures that it was built for.',
  },
  {
    code: 'invalid-handle',
    name: 'InvalidResourceHandle',
    driverName: 'INVALID_HANDLE',
    text: 'invalid resource handle',
    number: 400,
    cause: 'A stream or event was never created, has been destroyed, or belongs to another GPU or context.',
    fix: 'Create it on the device that uses it. Record both events before asking for the time between them.',
  },
  {
    code: 'invalid-context',
    name: 'DeviceUninitialized',
    driverName: 'INVALID_CONTEXT',
    text: 'invalid device context',
    number: 201,
    cause: 'This thread has no current CUDA context.',
    fix: 'Call cudaSetDevice or cuCtxSetCurrent in each thread that uses the GPU.',
  },
  {
    code: 'context-destroyed',
    name: 'ContextIsDestroyed',
    driverName: 'CONTEXT_IS_DESTROYED',
    text: 'context is destroyed',
    isCommonPhrase: true,
    number: 709,
    cause: 'Something was used after its context had been destroyed, as cudaDeviceReset does.',
    fix: 'Free resources before the reset, or leave the reset out.',
  },
  {
    code: 'not-ready',
    name: 'NotReady',
    driverName: 'NOT_READY',
    text: 'device not ready',
    isCommonPhrase: true,
    number: 600,
    cause: 'The work that was asked about has not finished yet. Nothing has failed.',
    fix: 'Call cudaEventSynchronize on the later event before cudaEventElapsedTime.',
  },
  {
    code: 'peer-access-unsupported',
    name: 'PeerAccessUnsupported',
    driverName: 'PEER_ACCESS_UNSUPPORTED',
    text: 'peer access is not supported between these two devices',
    number: 217,
    cause: "These two GPUs cannot use each other's memory directly.",
    fix: 'Ask cudaDeviceCanAccessPeer first. cudaMemcpyPeer works either way.',
  },
  {
    code: 'call-during-capture',
    name: 'StreamCaptureUnsupported',
    driverName: 'STREAM_CAPTURE_UNSUPPORTED',
    text: 'operation not permitted when stream is capturing',
    number: 900,
    also: [/operation failed due to a previous error during capture/],
    cause: 'A call that waits or allocates was made while a stream was being captured into a graph.',
    fix: 'Move cudaMalloc and synchronisation outside the capture, and use the Async copies inside it.',
  },
  {
    code: 'graphics-context',
    name: 'InvalidGraphicsContext',
    driverName: 'INVALID_GRAPHICS_CONTEXT',
    text: 'invalid OpenGL or DirectX context',
    number: 219,
    cause: 'There is no graphics context on the NVIDIA GPU to share memory with.',
    fix: 'Create the window first, and on a laptop make the program draw with the NVIDIA GPU.',
  },
  {
    code: 'memory-hardware-fault',
    name: 'ECCUncorrectable',
    driverName: 'ECC_UNCORRECTABLE',
    text: 'uncorrectable ECC error encountered',
    number: 214,
    cause: "The GPU's memory has a hardware fault.",
    fix: "Use another GPU, and tell the machine's administrator. `nvidia-smi -q -d ECC` shows the counts.",
  },
  {
    code: 'not-supported',
    name: 'NotSupported',
    driverName: 'NOT_SUPPORTED',
    text: 'operation not supported',
    isCommonPhrase: true,
    number: 801,
    cause:
      'This GPU, driver or system lacks the feature. Windows, WSL and virtual GPUs lack several, such as parts of managed memory.',
    fix: 'Ask cudaDeviceGetAttribute whether the feature is there before using it.',
  },
  {
    code: 'invalid-value',
    name: 'InvalidValue',
    driverName: 'INVALID_VALUE',
    text: 'invalid argument',
    isCommonPhrase: true,
    cause:
      'CUDA refused an argument. In a copy that is usually a wrong pointer, size or direction. In a launch it is a grid or block out of range, or more than 48 KiB of dynamic shared memory.',
    fix: 'Check the arguments of the call that failed. For more shared memory, first raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute.',
  },
  {
    code: 'unknown-cuda-error',
    name: 'Unknown',
    driverName: 'UNKNOWN',
    text: 'unknown error',
    isCommonPhrase: true,
    number: 999,
    cause:
      "The driver failed and gave no reason. This is common after a Linux machine wakes from sleep, and when Windows' watchdog ends a long kernel.",
    fix: 'Restart the machine, or reload the nvidia_uvm module. If it follows a long kernel, shorten the kernel.',
  },
];

const MENTIONS_CUDA = /[Cc]uda|CUDA|GPU|[Gg]pu[A-Z]|\.cuh?\b|[Kk]ernel launch|\bcu[A-Z]\w+/;
/** A name in code, or in a compiler's message about code, is not a failure. */
const NOT_IN_CODE = String.raw`(?<!(?:[=!]= ?|case |return |‘|identifier ["']|value ')\w+)`;
const BEFORE_NUMBER =
  /(?:CUDA|[Cc]uda)[ _]?(?:[Rr]untime |[Dd]river )?(?:API )?(?:[Ee]rror|ERROR|[Ff]ailure)(?:_t)?(?: ?[Cc]ode)?|CUresult|cuda[A-Z]\w+(?:\(\))? (?:returned|failed with)(?: error)?(?: code)?/;

function entryOf({ name, driverName, text, isCommonPhrase, number, also = [], ...entry }: RuntimeError): Entry {
  const words = text.replace(/[()]/g, String.raw`\$&`);
  const match = [
    pattern`cudaError${name}\b${NOT_IN_CODE}`,
    ...(driverName ? [pattern`CUDA_ERROR_${driverName}\b${NOT_IN_CODE}`] : []),
    isCommonPhrase ? pattern`${words}(?:(?<=${MENTIONS_CUDA}.*)|(?=.*${MENTIONS_CUDA}))` : pattern`${words}`,
    ...(number ? [pattern`${BEFORE_NUMBER}[ :=(#]+${String(number)}(?!\w|\.\d)`] : []),
  ];
  return { ...entry, match: [...match, ...also] };
}

export const RUNTIME: Entry[] = [
  ...RUNTIME_ERRORS.map(entryOf),
  {
    code: 'library-not-initialized',
    match: [/(?<library>CU(?:BLAS|SPARSE|SOLVER|DNN))_STATUS_NOT_INITIALIZED/],
    cause: '{library} has no working handle: it was not created, or creating it failed for want of memory or a driver.',
    fix: 'Check the result of the Create call, and the free memory with nvidia-smi.',
  },
  {
    code: 'library-kernel-failed',
    match: [/(?<library>CU(?:BLAS|SPARSE|SOLVER|DNN))_STATUS_EXECUTION_FAILED/, /(?<library>CUFFT)_EXEC_FAILED/],
    cause: 'A kernel of {library} could not run. An earlier kernel may have crashed, or it was given host pointers.',
    fix: 'Check cudaDeviceSynchronize just before the call, and that its arrays are on the device and large enough.',
  },
  {
    code: 'blas-argument',
    match: [/On entry to (?<name>\w+) +parameter number +(?<position>\d+) had an illegal value/],
    cause: 'Argument {position} of {name} is out of range, counting as Fortran BLAS does, without a handle.',
    fix: 'Matrices are stored by column, so a leading dimension must be at least the number of rows.',
  },
];
