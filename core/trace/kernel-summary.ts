import { NO_ROW, placeOfCall, sizesAt, type KernelSummary, type Trace } from '../../protocol/trace-model';
import { inSlices } from './records';

export type KernelIdentity = Pick<KernelSummary, 'name' | 'registers'>;

/** Points `launches.kernel`, which refers to `identities`, at the summaries. */
export async function summarizeKernels(
  identities: KernelIdentity[],
  trace: Pick<Trace, 'launches' | 'calls' | 'places'>,
): Promise<KernelSummary[]> {
  const { count, kernel, startNs, endNs, grid, block, sharedBytes, occupancy, call } = trace.launches;
  const totals = identities.map((identity, index) => ({
    index,
    own: { ...identity, launches: 0, totalNs: 0, minNs: Infinity, maxNs: 0, longest: NO_ROW, sizesVary: false },
  }));
  const differs = (column: Uint32Array, a: number, b: number) =>
    column[3 * a] !== column[3 * b] ||
    column[3 * a + 1] !== column[3 * b + 1] ||
    column[3 * a + 2] !== column[3 * b + 2];
  await inSlices(count, (row) => {
    const own = totals[kernel[row] ?? 0]?.own;
    if (!own) return;
    const [elapsedNs, other] = [(endNs[row] ?? 0) - (startNs[row] ?? 0), own.launches++ > 0 ? own.longest : row];
    own.sizesVary ||=
      differs(grid, row, other) || differs(block, row, other) || sharedBytes[row] !== sharedBytes[other];
    own.totalNs += elapsedNs;
    own.minNs = Math.min(own.minNs, elapsedNs);
    if (elapsedNs >= own.maxNs) [own.maxNs, own.longest] = [elapsedNs, row];
  });
  totals.sort((a, b) => b.own.totalNs - a.own.totalNs);
  const moved = new Uint32Array(totals.length);
  for (const [row, { index }] of totals.entries()) moved[index] = row;
  await inSlices(count, (row) => (kernel[row] = moved[kernel[row] ?? 0] ?? 0));
  return totals.map(({ own }) => ({
    ...own,
    grid: sizesAt(grid, own.longest),
    block: sizesAt(block, own.longest),
    sharedBytes: sharedBytes[own.longest] ?? 0,
    occupancy: Number.isNaN(occupancy[own.longest]) ? null : (occupancy[own.longest] ?? null),
    place: placeOfCall(trace, call[own.longest] ?? NO_ROW),
  }));
}
