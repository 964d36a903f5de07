import {
  MAX_REGISTERS_PER_THREAD,
  MAX_THREADS_PER_BLOCK,
  REGISTERS_PER_SM,
  WARP_SIZE,
  type Architecture,
} from './architectures';
import { allOf, t } from './i18n';

/** What one block needs. */
export interface Demand {
  threads: number;
  /** For each thread. */
  registers: number;
  /** Static and dynamic. */
  sharedBytes: number;
}

const LIMITERS = {
  warps: t`warps per SM`,
  blocks: t`blocks per SM`,
  registers: t`registers`,
  shared: t`shared memory`,
} as const;
export type Limiter = keyof typeof LIMITERS;

export interface Occupancy {
  activeBlocksPerSm: number;
  activeWarpsPerSm: number;
  /** From 0 to 1. */
  occupancy: number;
  /** How many blocks each resource alone would allow. */
  limits: Record<Limiter, number>;
  limiters: Limiter[];
}

const REGISTER_UNIT = 8;
/** A block is admitted as if its warps came in fours, even where the register file has two parts. */
const WARP_GROUP = 4;

const roundUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;
const roundDown = (value: number, unit: number) => Math.floor(value / unit) * unit;

export const grantedRegisters = (registers: number): number => roundUp(registers, REGISTER_UNIT);
export const grantedThreads = (threads: number): number => roundUp(threads, WARP_SIZE * WARP_GROUP);

/** The most threads that a block can have at so many registers each. */
export function largestBlock(registers: number, gpu: Architecture): number {
  const threads = roundDown(gpu.registersPerBlock / grantedRegisters(registers), WARP_SIZE * WARP_GROUP);
  return Math.min(threads, MAX_THREADS_PER_BLOCK);
}

/** The most registers that each of so many threads can have. */
export function mostRegisters(threads: number, gpu: Architecture): number {
  return Math.min(roundDown(gpu.registersPerBlock / grantedThreads(threads), REGISTER_UNIT), MAX_REGISTERS_PER_THREAD);
}

/** Takes it that the kernel has opted in to as much shared memory as it asks for. */
export function occupancyOf({ threads, registers, sharedBytes }: Demand, gpu: Architecture): Occupancy {
  const warps = Math.ceil(threads / WARP_SIZE);
  const warpsInRegisters = roundDown(
    REGISTERS_PER_SM / (grantedRegisters(registers) * WARP_SIZE),
    gpu.registerPartitions,
  );
  const fitsRegisters = registers <= MAX_REGISTERS_PER_THREAD && threads <= largestBlock(registers, gpu);
  const grantedBytes = roundUp(sharedBytes + gpu.reservedSharedBytes, gpu.sharedAllocationBytes);
  const isTooLarge = threads > MAX_THREADS_PER_BLOCK;
  const limits = {
    warps: isTooLarge ? 0 : Math.floor(gpu.maxWarps / warps),
    blocks: gpu.maxBlocks,
    registers: fitsRegisters || isTooLarge ? Math.floor(warpsInRegisters / warps) : 0,
    shared: sharedBytes > gpu.maxSharedBytesPerBlock ? 0 : Math.floor(gpu.sharedBytes / grantedBytes),
  };
  const activeBlocksPerSm = Math.min(...Object.values(limits));
  const limiters = (Object.keys(limits) as Limiter[]).filter((name) => limits[name] === activeBlocksPerSm);
  const activeWarpsPerSm = activeBlocksPerSm * warps;
  return { activeBlocksPerSm, activeWarpsPerSm, occupancy: activeWarpsPerSm / gpu.maxWarps, limits, limiters };
}

/** Every block size that is a whole number of warps. */
const BLOCK_SIZES = Array.from({ length: MAX_THREADS_PER_BLOCK / WARP_SIZE }, (_, at) => (at + 1) * WARP_SIZE);

/** Of the sizes that give the highest occupancy, the nearest to 256. */
export function bestBlock(demand: Omit<Demand, 'threads'>, gpu: Architecture, maxThreads = Infinity): number {
  const warpsAt = (threads: number) => occupancyOf({ ...demand, threads }, gpu).activeWarpsPerSm;
  const [best = maxThreads] = BLOCK_SIZES.filter((threads) => threads <= maxThreads).sort(
    (a, b) => warpsAt(b) - warpsAt(a) || Math.abs(a - 256) - Math.abs(b - 256),
  );
  return best;
}

export const describeLimiters = (limiters: Limiter[]): string => allOf(limiters.map((name) => LIMITERS[name]));

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** "75% occupancy, limited by registers". */
export function describeOccupancy({ occupancy, limiters }: Occupancy): string {
  const share = percent(occupancy);
  return occupancy < 1 ? t`${share} occupancy, limited by ${describeLimiters(limiters)}` : t`${share} occupancy`;
}
