/** Where the device's time went: a line for each kernel and each kind of transfer. */
import type { Job } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { formatSizes } from '../../../protocol/launch-faults';
import { formatDuration } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import { TRANSFER_KINDS, type KernelSummary, type Sizes } from '../../../protocol/trace-model';
import { figure, formatBytes } from '../../../protocol/words';
import { kernelColor, TRANSFER_LABELS, type Events, type Label } from './events';
import { figureColumn, ranksOf, type Column } from './rows';
import { inSteps } from './sort';

export interface Total extends Label {
  group: 'kernels' | 'copies' | 'memsets';
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
  /** An event's id. */
  longest: number;
  bytes: number;
  kernel?: KernelSummary;
}

export function* addUp({ trace, first }: Events): Job<Total[]> {
  const { kind, startNs, endNs, bytes, count } = trace.transfers;
  const kernels = trace.kernels.map((kernel, index): Total => ({
    ...kernel,
    color: kernelColor(index),
    group: 'kernels',
    count: kernel.launches,
    longest: first.launches + kernel.longest,
    bytes: NaN,
    kernel,
  }));
  const empty = { count: 0, totalNs: 0, minNs: Infinity, maxNs: -1, longest: 0, bytes: 0 };
  const transfers = TRANSFER_KINDS.map((name): Total => ({
    ...TRANSFER_LABELS[name],
    ...empty,
    group: name === 'set' ? 'memsets' : 'copies',
  }));
  yield* inSteps(count, (from, to) => {
    for (let row = from; row < to; row++) {
      const total = transfers[kind[row] ?? 0];
      if (!total) continue;
      const timeNs = (endNs[row] ?? 0) - (startNs[row] ?? 0);
      total.count++;
      total.totalNs += timeNs;
      total.bytes += bytes[row] ?? 0;
      total.minNs = Math.min(total.minNs, timeNs);
      if (timeNs > total.maxNs) Object.assign(total, { maxNs: timeNs, longest: first.transfers + row });
    }
  });
  return [...kernels, ...transfers].filter((total) => total.count > 0);
}

export const timeOf = (totals: Total[]): number => totals.reduce((sum, { totalNs }) => sum + totalNs, 0);

export function summaryColumns(totals: Total[]): Column[] {
  const allNs = timeOf(totals);
  const ranks = ranksOf(totals.map(({ name }) => name));
  const column = (title: string, width: number, read: (total: Total) => number, format = formatDuration) =>
    figureColumn(title, width, (id) => (totals[id] ? read(totals[id]) : NaN), format);
  const sizes = (title: string, read: (kernel: KernelSummary) => Sizes): Column => ({
    ...column(title, 84, ({ kernel }) => (kernel ? read(kernel).reduce((all, size) => all * size) : NaN)),
    text(id) {
      const kernel = totals[id]?.kernel;
      return kernel ? `${formatSizes(read(kernel))}${kernel.sizesVary ? ' …' : ''}` : '';
    },
  });
  const gpuColumns = [
    column(t`Registers`, 72, ({ kernel }) => kernel?.registers ?? NaN, String),
    column(t`Occupancy`, 82, ({ kernel }) => kernel?.occupancy ?? NaN, percent),
  ];
  return [
    { title: t`Name`, text: (id) => totals[id]?.name ?? '', key: (id) => ranks[id] ?? 0 },
    column(
      t`Share`,
      58,
      ({ totalNs }) => totalNs / allNs,
      (share) => `${(100 * share).toFixed(1)}%`,
    ),
    column(t`Total`, 70, ({ totalNs }) => totalNs),
    column(t`Count`, 68, ({ count }) => count, figure),
    column(t`Mean`, 70, ({ totalNs, count }) => totalNs / count),
    column(t`Shortest`, 70, ({ minNs }) => minNs),
    column(t`Longest`, 70, ({ maxNs }) => maxNs),
    sizes(t`Grid`, ({ grid }) => grid),
    sizes(t`Block`, ({ block }) => block),
    ...(totals.some(({ kernel }) => kernel?.registers) ? gpuColumns : []),
    column(t`Size`, 76, ({ bytes }) => bytes, formatBytes),
  ];
}
