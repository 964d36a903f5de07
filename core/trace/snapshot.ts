import { readFile } from 'node:fs/promises';
import { t } from '../../protocol/i18n';
import { MEMORY_KINDS, type Snapshot, type SnapshotRequest, type Trace } from '../../protocol/trace-model';
import type { Records } from './records';

export async function readSnapshot(
  request: SnapshotRequest,
  { processes }: Records,
  { allocations }: Pick<Trace, 'allocations'>,
): Promise<Snapshot> {
  const { allocation, launch } = request;
  const process = processes.find(({ snapshot }) => snapshot === 'saved') ?? processes.find(({ snapshot }) => snapshot);
  const row = allocations.number.indexOf(allocation);
  const lacking = (problem: string) => ({ ...request, problem });
  if (row < 0) return lacking(t`This run made no allocation ${allocation}.`);
  switch (process?.snapshot) {
    case undefined:
      return lacking(t`This run ended before launch ${launch}.`);
    case 'not-allocated':
      return lacking(t`Allocation ${allocation} did not exist at launch ${launch}. Choose a launch during its life.`);
    case 'unwritable':
      return lacking(t`Allocation ${allocation} could not be saved. Check that the temporary folder has room.`);
    case 'unreadable':
      return MEMORY_KINDS[allocations.kind[row] ?? 0] === 'array'
        ? lacking(t`Allocation ${allocation} is a CUDA array, whose contents cannot be shown.`)
        : lacking(
            t`A kernel had failed by launch ${launch}, which loses the device's memory. Choose an earlier launch.`,
          );
    case 'saved':
      return {
        ...request,
        data: await readFile(`${process.file}.snapshot`),
        totalBytes: allocations.bytes[row] ?? 0,
        pitchBytes: allocations.pitchBytes[row] ?? 0,
      };
  }
}
