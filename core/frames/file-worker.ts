/** A thread that reads or writes one file, so that a large one holds up nothing else. */
import '../locale/follow-parent';
import { readFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Failure } from '../../protocol/bridge';
import type { DataArray } from '../../protocol/frame-array';
import type { ArrayToWrite, RawLayout } from '../../protocol/frame-files';
import { rgbaToPng } from '../../protocol/frame-png';
import { writeAtomically } from '../text/text-file';
import { asUserError } from '../user-error';
import { decodeArrayFile } from './array-file';
import { encodeNpy } from './npy';
import { decodeRaw } from './raw';

export type FileJob = { path: string; layout?: RawLayout } | ArrayToWrite;
export type FileOutcome = { array: DataArray } | { failure: Failure } | { isWritten: true };

async function work(job: FileJob): Promise<void> {
  const reply = (outcome: FileOutcome, ...moved: ArrayBuffer[]) => parentPort?.postMessage(outcome, moved);
  try {
    if ('array' in job) {
      const [height = 1, width = 1] = job.array.shape;
      const bytes = job.format === 'npy' ? encodeNpy(job.array) : rgbaToPng(job.array.data, width, height);
      await writeAtomically(job.path, bytes);
      return reply({ isWritten: true });
    }
    const bytes = await readFile(job.path);
    const array = job.layout ? decodeRaw(bytes, job.layout) : await decodeArrayFile(bytes, job.path);
    reply({ array }, array.data.buffer as ArrayBuffer);
  } catch (error) {
    const known = asUserError(error);
    if (!known) throw error;
    reply({ failure: { code: known.code, message: known.message, details: known.details } });
  }
}

void work(workerData as FileJob);
