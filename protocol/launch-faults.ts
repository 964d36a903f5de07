/** Why a launch would fail. The checker, the calculator and the launch form share it. */
import {
  DEFAULT_SHARED_BYTES,
  MAX_BLOCK,
  MAX_GRID,
  MAX_THREADS_PER_BLOCK,
  WARP_SIZE,
  type Architecture,
} from './architectures';
import type { KernelResources } from './build';
import { t } from './i18n';
import { grantedRegisters, grantedThreads, largestBlock, mostRegisters } from './occupancy';
import { figure } from './words';

/** x, y and z. Undefined is not known until the program runs. */
export type Sizes = readonly (number | undefined)[];

export interface LaunchSizes {
  grid: Sizes;
  block: Sizes;
  sharedBytes: number | undefined;
  /** The dynamic shared memory that the kernel has opted in to. Infinity if that is not known. */
  optInBytes?: number;
}

export type KernelNeeds = Pick<KernelResources, 'registers' | 'sharedBytes' | 'maxThreads'>;

export interface LaunchFault {
  code: `launch-${'zero' | 'dimension' | 'threads' | 'bounds' | 'registers' | 'shared' | 'shared-opt-in'}`;
  /** Follows "cannot launch". */
  reason: string;
  fix: string;
}

/** Not known if one of the sizes is not. */
export function product(sizes: readonly number[]): number;
export function product(sizes: Sizes): number | undefined;
export function product(sizes: Sizes): number | undefined {
  return sizes.reduce((total, size) => (total === undefined || size === undefined ? undefined : total * size), 1);
}

/** "32 x 32", without the axes of size 1 at the end. */
export function formatSizes(sizes: Sizes): string {
  const used = sizes.slice(0, Math.max(1, sizes.findLastIndex((size) => size !== 1) + 1));
  return used.map((size) => (size === undefined ? '?' : figure(size))).join(' x ');
}

/** What no GPU accepts, whatever the kernel. */
export function shapeFault({ grid, block }: LaunchSizes): LaunchFault | undefined {
  const parts = [[t`grid`, grid, MAX_GRID] as const, [t`block`, block, MAX_BLOCK] as const];
  for (const [name, sizes] of parts) {
    if (!sizes.includes(0)) continue;
    const fix =
      sizes === grid ? t`Round up when dividing, as in (n + block - 1) / block.` : t`Make every size at least 1.`;
    return { code: 'launch-zero', reason: t`with a ${name} of ${formatSizes(sizes)}: no size may be 0.`, fix };
  }
  const threads = product(block) ?? 0;
  if (threads > MAX_THREADS_PER_BLOCK) {
    const reason = t`with ${formatSizes(block)} threads: a block holds at most ${figure(MAX_THREADS_PER_BLOCK)}.`;
    return { code: 'launch-threads', reason, fix: t`Use more blocks of fewer threads.` };
  }
  for (const [name, sizes, limits] of parts) {
    const axis = limits.findIndex((limit, at) => (sizes[at] ?? 0) > limit);
    if (axis < 0) continue;
    const reason = t`with a ${name} of ${formatSizes(sizes)}: ${'xyz'[axis]} may be at most ${figure(limits[axis] ?? 0)}.`;
    return {
      code: 'launch-dimension',
      reason,
      fix: axis > 0 ? t`Put the longest side in x.` : t`Give each thread more work.`,
    };
  }
  return undefined;
}

export const largestBlockOf = ({ registers, maxThreads = Infinity }: KernelNeeds, gpu: Architecture): number =>
  Math.min(largestBlock(registers, gpu), maxThreads);

function blockFault(block: Sizes, kernel: KernelNeeds, gpu: Architecture): LaunchFault | undefined {
  const { registers, maxThreads = Infinity } = kernel;
  const [threads = 0, largest] = [product(block), largestBlockOf(kernel, gpu)];
  if (threads <= largest) return undefined;
  const [sizes, most] = [formatSizes(block), figure(largest)];
  if (threads > maxThreads) {
    const reason = t`with ${sizes} threads: its __launch_bounds__ allow ${figure(maxThreads)}.`;
    return { code: 'launch-bounds', reason, fix: t`Raise the bounds, or use at most ${most} threads.` };
  }
  const [each, counted] = [grantedRegisters(registers), grantedThreads(threads)];
  const isRounded = each !== registers || counted !== threads;
  const [needed, available] = [figure(each * counted), figure(gpu.registersPerBlock)];
  return {
    code: 'launch-registers',
    reason: isRounded
      ? t`with ${sizes} threads on ${gpu.name}: at ${registers} registers each, granted as ${each} x ${figure(counted)}, it needs ${needed} and a block has ${available}.`
      : t`with ${sizes} threads on ${gpu.name}: at ${registers} registers each it needs ${needed} and a block has ${available}.`,
    fix: t`Limit registers to ${mostRegisters(threads, gpu)}, or use at most ${most} threads.`,
  };
}

function sharedFault(launch: LaunchSizes, kernel: KernelNeeds, gpu: Architecture): LaunchFault | undefined {
  const { sharedBytes: dynamic = 0, optInBytes } = launch;
  const total = dynamic + kernel.sharedBytes;
  const asked =
    kernel.sharedBytes > 0
      ? t`${figure(total)} bytes of shared memory (${figure(kernel.sharedBytes)} static)`
      : t`${figure(total)} bytes of shared memory`;
  if (total > gpu.maxSharedBytesPerBlock) {
    const reason = t`with ${asked}: a block on ${gpu.name} has at most ${figure(gpu.maxSharedBytesPerBlock)}.`;
    return { code: 'launch-shared', reason, fix: t`Use smaller tiles, or keep some of the data in global memory.` };
  }
  if (optInBytes === undefined ? total <= DEFAULT_SHARED_BYTES : dynamic <= optInBytes) return undefined;
  const reason =
    optInBytes === undefined
      ? t`with ${asked}: above ${figure(DEFAULT_SHARED_BYTES)} a kernel must opt in.`
      : t`with ${asked}: it opted in to only ${figure(optInBytes)} dynamic bytes.`;
  const fix = t`Set cudaFuncAttributeMaxDynamicSharedMemorySize to ${dynamic} with cudaFuncSetAttribute first.`;
  return { code: 'launch-shared-opt-in', reason, fix };
}

export function launchFault(launch: LaunchSizes, kernel: KernelNeeds, gpu: Architecture): LaunchFault | undefined {
  return shapeFault(launch) ?? blockFault(launch.block, kernel, gpu) ?? sharedFault(launch, kernel, gpu);
}

/** The share of its warps' lanes that a block leaves idle. */
export const idleShare = (threads: number): number => 1 - threads / (Math.ceil(threads / WARP_SIZE) * WARP_SIZE);
