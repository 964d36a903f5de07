import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { FileJob, FileOutcome } from '../../core/frames/file-worker';
import { UserError } from '../../core/user-error';
import { MAX_FRAME_BYTES } from '../../protocol/frame';
import type { viewerRequests } from '../../protocol/frame-files';
import { t } from '../../protocol/i18n';
import type { Handlers } from '../../protocol/request';
import { figure } from '../../protocol/words';
import type { Workspace } from '../workspace';

const PART_BYTES = 2 * 1024 ** 2;
/** Leaves room for headers and padding. */
const MAX_FILE_BYTES = 1.5 * MAX_FRAME_BYTES;

async function runJob(job: FileJob, signal?: AbortSignal) {
  // Read here, since a packaged app keeps the script in an archive.
  const script = await readFile(path.join(import.meta.dirname, 'file-worker.cjs'), 'utf8');
  const worker = new Worker(script, { eval: true, workerData: job });
  try {
    const [outcome] = (await once(worker, 'message', { signal })) as [FileOutcome];
    if ('failure' in outcome)
      throw new UserError(outcome.failure.code, outcome.failure.message, outcome.failure.details);
    return outcome;
  } finally {
    void worker.terminate();
  }
}

export function viewerHandlers({ access, watcher, signal }: Workspace): Handlers<typeof viewerRequests> {
  const unsent = new Map<number, Uint8Array>();
  let lastId = 0;

  async function inspect(requested: string) {
    const file = await access.checkReading(requested);
    watcher.poll(file);
    const status = await stat(file);
    if (!status.isFile()) throw new UserError('not-a-file', t`This is not an ordinary file.`);
    if (status.size > MAX_FILE_BYTES)
      throw new UserError(
        'too-large',
        t`The file is too large: ${figure(status.size)} bytes, for a limit of 1 GiB of values.`,
      );
    return { file, bytes: status.size, version: `${status.ino} ${status.ctimeMs} ${status.size}` };
  }

  return {
    'viewer.fileBytes': async (target) => (await inspect(target.path)).bytes,
    'viewer.readFile': async ({ path: requested, layout, unlessVersion }) => {
      const { file, version } = await inspect(requested);
      const outcome = version === unlessVersion ? undefined : await runJob({ path: file, layout }, signal);
      if (!outcome || !('array' in outcome)) return null;
      const { data, ...form } = outcome.array;
      unsent.set(++lastId, data);
      return { ...form, id: lastId, version };
    },
    'viewer.readPart': ({ id }) => {
      const rest = unsent.get(id);
      if (!rest) throw new UserError('bad-request', t`That file has been read already.`);
      if (rest.length > PART_BYTES) unsent.set(id, rest.subarray(PART_BYTES));
      else unsent.delete(id);
      return rest.slice(0, PART_BYTES);
    },
    'viewer.writeFile': async (job) => {
      await runJob({ ...job, path: await access.check(job.path) });
    },
  };
}
