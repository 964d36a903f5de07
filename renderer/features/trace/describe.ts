import { t, tAs } from '../../../protocol/i18n';
import { formatSizes } from '../../../protocol/launch-faults';
import { formatDuration, formatRate, formatTime } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import { NO_ROW, sizesAt } from '../../../protocol/trace-model';
import { figure, formatBytes } from '../../../protocol/words';
import { errorOf, rangeOf, tableOf, type Events } from './events';
import { lengthOf } from './time-range';

export const ERROR_TERM = t`Error`;

type Facts = Record<string, string | undefined>;

function ownFacts(events: Events, id: number, timeNs: number): Facts {
  const { launches, transfers, allocations, calls, kernels, threads } = events.trace;
  const table = tableOf(events, id);
  const row = id - events.first[table];
  const known = (value: number | null | undefined, format: (value: number) => string) =>
    value ? format(value) : undefined;
  switch (table) {
    case 'calls':
      return { [t`Thread ID`]: known(threads[calls.thread[row] ?? 0]?.threadId, String) };
    case 'launches':
      return {
        [t`Grid`]: formatSizes(sizesAt(launches.grid, row)),
        [t`Block`]: formatSizes(sizesAt(launches.block, row)),
        [t`Registers`]: known(kernels[launches.kernel[row] ?? 0]?.registers, String),
        [t`Shared memory`]: known(launches.sharedBytes[row], formatBytes),
        [t`Occupancy`]: known(launches.occupancy[row], percent),
        [tAs('number')`Launch`]: known(launches.number[row], figure),
      };
    case 'transfers':
      return {
        [t`Size`]: formatBytes(transfers.bytes[row] ?? 0),
        [t`Rate`]: known(timeNs, () => formatRate((1e9 * (transfers.bytes[row] ?? 0)) / timeNs, 'B')),
      };
    case 'allocations':
      return {
        [t`Size`]: formatBytes(allocations.bytes[row] ?? 0),
        [t`Pitch`]: known(allocations.pitchBytes[row], formatBytes),
        [t`Address`]: `0x${allocations.address[row]?.toString(16)}`,
        [t`Freed`]: allocations.freeCall[row] === NO_ROW ? t`Never` : undefined,
      };
  }
}

/** What the tooltip and the details say of an event. */
export function describeEvent(events: Events, id: number): [term: string, value: string][] {
  const range = rangeOf(events, id);
  const facts: Facts = {
    [ERROR_TERM]: errorOf(events, id),
    [t`Duration`]: formatDuration(lengthOf(range)),
    ...ownFacts(events, id, lengthOf(range)),
    [tAs('time')`Start`]: formatTime(range.fromNs, range.fromNs, 1),
    [tAs('timeline')`Lane`]: events.tracks[events.track[id] ?? 0],
  };
  return Object.entries(facts).flatMap(([term, value]) => (value ? [[term, value]] : []));
}
