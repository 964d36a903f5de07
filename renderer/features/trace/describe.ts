import { formatSizes } from '../../../protocol/launch-faults';
import { formatDuration, formatRate, formatTime } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import { NO_ROW, sizesAt } from '../../../protocol/trace-model';
import { figure, formatBytes } from '../../../protocol/words';
import { errorOf, rangeOf, tableOf, type Events } from './events';
import { lengthOf } from './time-range';

type Facts = Record<string, string | undefined>;

function ownFacts(events: Events, id: number, timeNs: number): Facts {
  const { launches, transfers, allocations, calls, kernels, threads } = events.trace;
  const table = tableOf(events, id);
  const row = id - events.first[table];
  const known = (value: number | null | undefined, format: (value: number) => string) =>
    value ? format(value) : undefined;
  switch (table) {
    case 'calls':
      return { 'Thread ID': known(threads[calls.thread[row] ?? 0]?.threadId, String) };
    case 'launches':
      return {
        Grid: formatSizes(sizesAt(launches.grid, row)),
        Block: formatSizes(sizesAt(launches.block, row)),
        Registers: known(kernels[launches.kernel[row] ?? 0]?.registers, String),
        'Shared memory': known(launches.sharedBytes[row], formatBytes),
        Occupancy: known(launches.occupancy[row], percent),
        Launch: known(launches.number[row], figure),
      };
    case 'transfers':
      return {
        Size: formatBytes(transfers.bytes[row] ?? 0),
        Rate: known(timeNs, () => formatRate((1e9 * (transfers.bytes[row] ?? 0)) / timeNs, 'B')),
      };
    case 'allocations':
      return {
        Size: formatBytes(allocations.bytes[row] ?? 0),
        Pitch: known(allocations.pitchBytes[row], formatBytes),
        Address: `0x${allocations.address[row]?.toString(16)}`,
        Freed: allocations.freeCall[row] === NO_ROW ? 'Never' : undefined,
      };
  }
}

/** What the tooltip and the details say of an event. */
export function describeEvent(events: Events, id: number): [term: string, value: string][] {
  const range = rangeOf(events, id);
  const facts: Facts = {
    Error: errorOf(events, id),
    Duration: formatDuration(lengthOf(range)),
    ...ownFacts(events, id, lengthOf(range)),
    Start: formatTime(range.fromNs, range.fromNs, 1),
    Lane: events.tracks[events.track[id] ?? 0],
  };
  return Object.entries(facts).flatMap(([term, value]) => (value ? [[term, value]] : []));
}
