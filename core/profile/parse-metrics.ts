/** Reads what Nsight Compute logs with `--page raw --csv --print-units base`. */
import type { Limiter } from '../../protocol/occupancy';
import type { Arithmetic, Counters, KernelProfile, Stall } from '../../protocol/profile';
import type { Sizes } from '../../protocol/trace-model';
import { nameInSignature } from '../kernels/signature';

export interface ProfilerLog {
  /** Only those whose figures are all there. */
  kernels: KernelProfile[];
  errors: string[];
  /** The profiler worked, and the program made no launch that was asked for. */
  matchedNothing: boolean;
}

type Row = Map<string, string>;
type Metric = (name: string) => number;

const STALL = /^smsp__average_warps_issue_stalled_(\w+)_per_issue_active\.ratio$/;
const LIMIT_METRICS: Record<Limiter, string> = {
  warps: 'warps',
  blocks: 'blocks',
  registers: 'registers',
  shared: 'shared_mem',
};

/** The locale decides the marks, but a fraction has two digits and a group has three. NaN for "n/a" and the like. */
function parseNumber(text = ''): number {
  const [, whole, fraction = '0'] = /^(\d[\d.,'’\s]*?)(?:[.,](\d{1,2}))?$/.exec(text) ?? [];
  return whole === undefined ? NaN : Number(`${whole.replace(/\D/g, '')}.${fraction}`);
}

const cellsOf = (line: string) => Array.from(line.matchAll(/"((?:[^"]|"")*)"/g), ([, cell = '']) => cell);

function stallsOf(row: Row): Stall[] {
  const cycles = [...row].flatMap(([name, value]) => {
    const reason = STALL.exec(name)?.[1];
    return reason && parseNumber(value) > 0 ? { reason, share: parseNumber(value) } : [];
  });
  const total = cycles.reduce((sum, { share }) => sum + share, 0);
  return cycles.map(({ reason, share }) => ({ reason, share: share / total })).sort((a, b) => b.share - a.share);
}

function arithmeticOf(metric: Metric, precision: Arithmetic['precision'], letter: string): Arithmetic[] {
  const perCycle = (kind: string) =>
    metric(`smsp__sass_thread_inst_executed_op_${letter}${kind}_pred_on.sum.per_cycle_elapsed`);
  const hertz = metric('smsp__cycles_elapsed.avg.per_second');
  const flopsPerSecond = (perCycle('add') + perCycle('mul') + 2 * perCycle('fma')) * hertz;
  const peakPerCycle = 2 * metric(`sm__sass_thread_inst_executed_op_${letter}fma_pred_on.sum.peak_sustained`);
  const peakFlopsPerSecond = peakPerCycle * hertz;
  return flopsPerSecond >= 0 && peakFlopsPerSecond > 0 ? [{ precision, flopsPerSecond, peakFlopsPerSecond }] : [];
}

function limitersOf(metric: Metric): Limiter[] {
  const blocksBy = (limiter: Limiter) => metric(`launch__occupancy_limit_${LIMIT_METRICS[limiter]}`);
  const all = Object.keys(LIMIT_METRICS) as Limiter[];
  const tightest = all.filter((limiter) => blocksBy(limiter) === Math.min(...all.map(blocksBy)));
  // The driver sets aside only as much shared memory as the other limits can use, so a tie means nothing.
  return tightest.length > 1 ? tightest.filter((limiter) => limiter !== 'shared') : tightest;
}

function countersOf(row: Row, metric: Metric): Counters {
  const bytesPerSecond = metric('dram__bytes.sum.per_second');
  const peakBytesPerSecond = metric('dram__bytes.sum.peak_sustained') * metric('dram__cycles_elapsed.avg.per_second');
  return {
    computeShare: metric('sm__throughput.avg.pct_of_peak_sustained_elapsed') / 100,
    memoryShare: metric('gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed') / 100,
    dram: bytesPerSecond >= 0 && peakBytesPerSecond > 0 ? { bytesPerSecond, peakBytesPerSecond } : null,
    achievedOccupancy: metric('sm__warps_active.avg.pct_of_peak_sustained_active') / 100,
    theoreticalOccupancy: metric('sm__maximum_warps_per_active_cycle_pct') / 100,
    limiters: limitersOf(metric),
    multiprocessors: metric('device__attribute_multiprocessor_count'),
    waves: metric('launch__waves_per_multiprocessor'),
    activeLanes: metric('smsp__thread_inst_executed_per_inst_executed.ratio'),
    stalls: stallsOf(row),
    arithmetic: [...arithmeticOf(metric, 'FP32', 'f'), ...arithmeticOf(metric, 'FP64', 'd')],
  };
}

function kernelOf(row: Row): KernelProfile[] {
  const metric: Metric = (name) => parseNumber(row.get(name));
  const sizes = (of: string) => ['x', 'y', 'z'].map((axis) => metric(`launch__${of}_dim_${axis}`)) as Sizes;
  const counters = countersOf(row, metric);
  const kernel = {
    name: nameInSignature(row.get('Kernel Name') ?? ''),
    grid: sizes('grid'),
    block: sizes('block'),
    durationNs: metric('gpu__time_duration.sum'),
    registers: metric('launch__registers_per_thread'),
    sharedBytes: metric('launch__shared_mem_per_block_static') + metric('launch__shared_mem_per_block_dynamic'),
    counters,
  };
  const values: unknown[] = [...Object.values(kernel).flat(), ...Object.values(counters)];
  return values.some(Number.isNaN) ? [] : [kernel];
}

export function parseProfilerLog(text: string): ProfilerLog {
  const lines = text.split(/\r?\n/);
  const [names = [], ...rows] = lines.filter((line) => line.startsWith('"')).map(cellsOf);
  return {
    // The row of units has no figures, so it gives no kernel.
    kernels: rows
      .filter((cells) => cells.length === names.length)
      .flatMap((cells) => kernelOf(new Map(names.map((name, column) => [name, cells[column] ?? ''])))),
    errors: lines.flatMap((line) => /^==ERROR== (.+)/.exec(line)?.[1] ?? []),
    matchedNothing: text.includes('==WARNING== No kernels were profiled'),
  };
}
