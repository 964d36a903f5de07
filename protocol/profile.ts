import { z } from 'zod';
import type { BuildResult, Device } from './build';
import type { Diagnostic } from './diagnostic';
import type { Fault } from './doctor';
import type { Limiter } from './occupancy';
import { selectionSchema } from './project';
import { request } from './request';
import type { Sizes } from './trace-model';

/** With no kernel chosen, no more than this many are measured. */
export const MAX_PROFILED_KERNELS = 20;

const profileChoiceSchema = z.object({
  /** A name, with template arguments or without. With none, each kernel is measured. */
  kernel: z.string().max(1000).optional(),
  /** Which of a kernel's launches, from 1. */
  launch: z.int().min(1),
});
export type ProfileChoice = z.infer<typeof profileChoiceSchema>;

export interface Stall {
  /** Nsight Compute's name, such as `long_scoreboard`. */
  reason: string;
  /** Of the cycles that warps were resident. */
  share: number;
}

export interface Arithmetic {
  precision: 'FP32' | 'FP64';
  /** A fused multiply-add counts as two. */
  flopsPerSecond: number;
  peakFlopsPerSecond: number;
}

/** What the hardware counted in one launch. Shares are from 0 to 1. */
export interface Counters {
  /** How busy the busiest part of the multiprocessors was. */
  computeShare: number;
  /** The same for the memory system, caches included. */
  memoryShare: number;
  /** Null on a GPU that has no memory of its own. */
  dram: { bytesPerSecond: number; peakBytesPerSecond: number } | null;
  achievedOccupancy: number;
  theoreticalOccupancy: number;
  /** What keeps the theoretical occupancy from being higher. */
  limiters: Limiter[];
  multiprocessors: number;
  /** How many times over the grid fills the GPU. */
  waves: number;
  /** Of a warp's 32, on average. */
  activeLanes: number;
  /** Largest first. */
  stalls: Stall[];
  arithmetic: Arithmetic[];
}

export interface KernelProfile {
  name: string;
  grid: Sizes;
  block: Sizes;
  durationNs: number;
  /** Null on the CPU device. */
  registers: number | null;
  sharedBytes: number;
  /** From Nsight Compute. */
  counters?: Counters;
  /** From a trace: all the launches of the kernel. */
  timing?: { launches: number; minNs: number; maxNs: number; totalNs: number };
}

export interface Profile extends ProfileChoice {
  device: Device;
  /** The longest first. If there are none, an error among the diagnostics says why. */
  kernels: KernelProfile[];
  /** Why there are only times. */
  fallback?: Fault;
  diagnostics: Diagnostic[];
}

export const profileRequests = {
  /** As `build.start` with `run`. The profile comes as an event. */
  'profile.start': request(selectionSchema.extend(profileChoiceSchema.shape)).returns<BuildResult | null>(),
};

export interface ProfileEvents {
  /** If it is not the last, the counters could not be read and the program runs again to be timed. */
  'profile.report': { report: Profile; isLast: boolean };
}
