/** What a profile means, for the command line and the window alike. */
import { WARP_SIZE } from './architectures';
import { clauses, plural, t } from './i18n';
import { formatSizes, product } from './launch-faults';
import { formatDuration, formatRate } from './measures';
import { describeLimiters, percent } from './occupancy';
import type { Arithmetic, Counters, KernelProfile, Stall } from './profile';
import { figure } from './words';

export interface Advice {
  title: string;
  text: string;
}

const STALLS: Record<string, [title: string, text: string]> = {
  long_scoreboard: [
    t`Waiting for global memory`,
    t`Let neighbouring threads read neighbouring addresses, keep reused data in shared memory, and load several values before using the first.`,
  ],
  short_scoreboard: [
    t`Waiting for shared memory or a special function`,
    t`Pad shared arrays against bank conflicts, keep hot values in registers, and take divisions, roots and sines out of loops.`,
  ],
  barrier: [
    t`Waiting at a barrier`,
    t`Even out the work before each __syncthreads(), use smaller blocks, or exchange values by warp shuffles.`,
  ],
  wait: [
    t`Waiting for the previous instruction`,
    t`Each result takes a few cycles. Give each thread independent chains of arithmetic, or run more warps.`,
  ],
  math_pipe_throttle: [
    t`An arithmetic unit is full`,
    t`Do less arithmetic of that kind. Look for doubles, such as 0.5 where 0.5f would do.`,
  ],
  lg_throttle: [
    t`Too many global or local accesses are queued`,
    t`Use fewer and wider accesses, such as float4, and look for register spills.`,
  ],
  mio_throttle: [
    t`Too many shared memory or special instructions are queued`,
    t`Use fewer and wider shared accesses, and remove bank conflicts.`,
  ],
  tex_throttle: [
    t`Too many texture fetches are queued`,
    t`Fetch fewer and wider texels. On some GPUs doubles use this queue too.`,
  ],
  branch_resolving: [t`Waiting for a branch`, t`Unroll short loops, and take conditions out of inner loops.`],
  no_instruction: [
    t`Waiting for instructions to be fetched`,
    t`Either the kernel is very short, or its loop does not fit the instruction cache. Give it more work, or unroll less.`,
  ],
  imc_miss: [
    t`Waiting for constants or arguments`,
    t`This is usual in a very short kernel. Otherwise, let the threads of a warp read the same constant.`,
  ],
  membar: [t`Waiting at a memory fence`, t`Use fewer fences, or narrower ones such as __threadfence_block().`],
  drain: [
    t`Waiting for writes before ending`,
    t`Let neighbouring threads write neighbouring addresses, and give each thread more work.`,
  ],
  dispatch_stall: [t`Held back by the dispatcher`, t`Source code has little effect on this.`],
  sleeping: [t`Sleeping or yielding`, t`Shorten or remove __nanosleep() and spin loops.`],
  gmma: [t`Waiting for the tensor cores`, t`Keep more matrix instructions in flight before waiting for them.`],
  not_selected: [
    t`Ready, while another warp ran`,
    t`This is no loss: there are enough warps to keep the scheduler busy.`,
  ],
  selected: [t`Running`, t`This is the useful part.`],
};

export function describeStall({ reason }: Stall): Advice {
  const [title, text] = STALLS[reason] ?? [reason, t`Nsight Compute's Profiling Guide describes this state.`];
  return { title, text };
}

const NOTABLE_STALL = 0.03;
export const notableStalls = ({ stalls }: Counters): Stall[] => stalls.filter(({ share }) => share >= NOTABLE_STALL);

/** Below this, a unit spends more time waiting than working. */
const BUSY = 0.6;

/** The one thing that most limits the kernel. */
export function verdictOn({ grid }: KernelProfile, counters: Counters): Advice {
  const { computeShare, memoryShare, multiprocessors, waves } = counters;
  const isIdle = Math.max(computeShare, memoryShare) < BUSY;
  if (isIdle && (product(grid) < multiprocessors || waves < 0.5)) {
    const text = t`The grid has ${plural(product(grid), '# block', '# blocks')}, and the GPU has ${figure(multiprocessors)} multiprocessors that can each run several. Split the work among more threads.`;
    return { title: t`The grid is too small to fill the GPU`, text };
  }
  if (isIdle) {
    const text = t`Neither arithmetic nor memory is near its limit. The stall reasons say what the warps wait for.`;
    return { title: t`Limited by waiting`, text };
  }
  return memoryShare >= computeShare
    ? {
        title: t`Limited by memory`,
        text: t`Move fewer bytes: use smaller types, reuse data from shared memory, or merge this kernel with its neighbours.`,
      }
    : {
        title: t`Limited by computation`,
        text: t`Run fewer or cheaper instructions: floats for doubles, intrinsics such as __expf, and less work inside loops.`,
      };
}

/** Whole sentences on how well the multiprocessors were filled. */
export function occupancyNotes(counters: Counters): string[] {
  const { achievedOccupancy, theoreticalOccupancy, limiters, waves, activeLanes } = counters;
  const limit = describeLimiters(limiters);
  const falls = achievedOccupancy < theoreticalOccupancy * 0.7;
  return [
    theoreticalOccupancy < 1 && limit && t`Theoretical occupancy is limited by ${limit}.`,
    falls && waves < 1 && t`The grid has too few blocks to reach the theoretical occupancy.`,
    falls && waves >= 1 && t`Warps end very soon, or some run much longer than others.`,
    activeLanes < WARP_SIZE * 0.75 &&
      t`On average ${Math.round(activeLanes)} of a warp's 32 threads are active. Their branches diverge, or the block is not a multiple of 32.`,
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}

export function describeLaunch({ grid, block, registers, sharedBytes }: KernelProfile): string {
  const sizes = t`Grid ${formatSizes(grid)}, block ${formatSizes(block)}`;
  const used = registers === null ? [] : [t`${plural(registers, '# register', '# registers')}`];
  return clauses(sizes, ...used, t`${plural(sharedBytes, '# byte', '# bytes')} shared`);
}

export function describeLaunches({ launches, minNs, maxNs, totalNs }: NonNullable<KernelProfile['timing']>): string {
  if (launches === 1) return t`It was launched once.`;
  return t`Its ${figure(launches)} launches took from ${formatDuration(minNs)} to ${formatDuration(maxNs)}, and ${formatDuration(totalNs)} in all.`;
}

export interface RooflinePoint extends Arithmetic {
  flopsPerByte: number;
  /** The most that the GPU could do at that intensity. */
  roofFlopsPerSecond: number;
}

/** One for each precision that the kernel used. */
export function rooflinePoints({ arithmetic, dram }: Counters): RooflinePoint[] {
  if (!dram || dram.bytesPerSecond <= 0) return [];
  return arithmetic
    .filter(({ flopsPerSecond }) => flopsPerSecond > 0)
    .map((work) => {
      const flopsPerByte = work.flopsPerSecond / dram.bytesPerSecond;
      const roofFlopsPerSecond = Math.min(work.peakFlopsPerSecond, flopsPerByte * dram.peakBytesPerSecond);
      return { ...work, flopsPerByte, roofFlopsPerSecond };
    });
}

export function describePoint(point: RooflinePoint): string {
  const { precision, flopsPerSecond, flopsPerByte, roofFlopsPerSecond, peakFlopsPerSecond } = point;
  const reached = t`${precision}: ${formatRate(flopsPerSecond, 'FLOP')} at ${Number(flopsPerByte.toPrecision(3))} FLOP per byte`;
  const share = percent(flopsPerSecond / roofFlopsPerSecond);
  return roofFlopsPerSecond < peakFlopsPerSecond
    ? t`${reached}, which is ${share} of what memory allows.`
    : t`${reached}, which is ${share} of the GPU's peak.`;
}
