/** The CPU runtime prints its findings in English, from inside the user's program. These explain them by code. */
import { language, t } from '../../protocol/i18n';

interface Advice {
  cause: string;
  fix: string;
}

export const CPU_FINDING_ADVICE: Record<string, Advice> = {
  'out-of-bounds': {
    cause: t`An access fell outside its array or allocation.`,
    fix: t`Check the index and the size in bytes, and that surplus threads return early.`,
  },
  'illegal-address': {
    cause: t`A kernel used an address that is null, misaligned or in no allocation.`,
    fix: t`Check that surplus threads return early and that pointers come from cudaMalloc.`,
  },
  'memory-error': {
    cause: t`A call misused memory, for example memory that was already freed.`,
    fix: t`Check the pointers and sizes that it is given.`,
  },
  'host-pointer': {
    cause: t`A kernel used a pointer to host memory.`,
    fix: t`Give it memory from cudaMalloc or cudaMallocManaged.`,
  },
  'device-pointer': {
    cause: t`Host code used a pointer to device memory.`,
    fix: t`Copy with cudaMemcpy, or allocate with cudaMallocManaged.`,
  },
  'invalid-free': {
    cause: t`A thread freed memory that no kernel's malloc gave, or freed it twice.`,
    fix: t`Free each allocation once, with the function that pairs with the one that made it.`,
  },
  'missing-barrier': {
    cause: t`Two threads used the same part of shared memory with no barrier between them, and one of them wrote it.`,
    fix: t`Put __syncthreads() between the two accesses.`,
  },
  'barrier-deadlock': {
    cause: t`Threads wait at different barriers or warp operations, so none of them can go on.`,
    fix: t`Move the call out of branches that only some threads take.`,
  },
  'warp-mask': {
    cause: t`A thread called a warp function with a mask that leaves out its own lane.`,
    fix: t`Check that each mask includes the calling lane.`,
  },
  'endless-wait': {
    cause: t`A thread has been in one loop for a long time. The CPU device runs one kernel at a time, and one block on each core.`,
    fix: t`If it waits for the host, another kernel or a later block, run the program on a GPU.`,
  },
  'kernel-assert': {
    cause: t`An assertion failed in a kernel.`,
    fix: t`Debug the thread that the message names.`,
  },
  'kernel-trap': {
    cause: t`A thread called __trap().`,
    fix: t`Debug the thread that the message names.`,
  },
  'kernel-fault': {
    cause: t`A thread reached an illegal instruction.`,
    fix: t`Check that every function with a result returns one on every path.`,
  },
  'division-by-zero': {
    cause: t`A thread divided a whole number by zero, which on a GPU gives a meaningless value.`,
    fix: t`Test the divisor first.`,
  },
  'undefined-arithmetic': {
    cause: t`C++ leaves this calculation undefined, and a GPU gives a different result from the CPU device.`,
    fix: t`Keep the operands in range.`,
  },
  'unflushed-printf': {
    cause: t`The program ended without waiting for this launch, so a GPU may lose what it printed.`,
    fix: t`Call cudaDeviceSynchronize() before the program ends.`,
  },
  'unchecked-launch': {
    cause: t`The kernel did not run, and the program did not call cudaGetLastError() to find out.`,
    fix: t`Correct the launch's sizes, and check cudaGetLastError() after it.`,
  },
  'not-a-kernel': {
    cause: t`The function before <<< >>> is not a kernel.`,
    fix: t`Mark it __global__, or call it without <<< >>>.`,
  },
  'missing-launch': {
    cause: t`A kernel is called like an ordinary function.`,
    fix: t`Give it a grid and a block: kernel<<<blocks, threads>>>(arguments).`,
  },
  'cpu-unsupported': {
    cause: t`The program uses something that the CPU device does not have.`,
    fix: t`Run the program on a GPU. docs/cpu-device.md lists what the CPU device has.`,
  },
};

/** Nothing for a reader of English, to whom the finding itself says as much. */
export const adviceOnCpuFinding = (code: string): Advice | undefined =>
  language() !== 'en' && Object.hasOwn(CPU_FINDING_ADVICE, code) ? CPU_FINDING_ADVICE[code] : undefined;
