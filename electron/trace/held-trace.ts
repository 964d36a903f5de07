import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { UserError } from '../../core/user-error';
import type { Reply } from '../../protocol/bridge';
import { t } from '../../protocol/i18n';
import { valueOf } from './lent-site';
import type { TraceJobs } from './trace-worker';

type Answer<Name extends keyof TraceJobs> = Awaited<ReturnType<TraceJobs[Name]>>;

/** The main process's end of `trace-worker.ts`. */
export class HeldTrace {
  private readonly ended = new AbortController();

  private constructor(private readonly worker: Worker) {
    worker.on('error', (error: Error) =>
      this.ended.abort(new UserError('trace-lost', t`The trace could not be read: ${error.message}`)),
    );
  }

  static async start(id: number): Promise<HeldTrace> {
    // Read here, since a packaged app keeps the script in an archive.
    const script = await readFile(path.join(import.meta.dirname, 'trace-worker.cjs'), 'utf8');
    return new HeldTrace(new Worker(script, { eval: true, workerData: id }));
  }

  /** `moved` are the ports among the arguments. */
  async ask<Name extends keyof TraceJobs>(
    name: Name,
    args: Parameters<TraceJobs[Name]>,
    moved: MessagePort[] = [],
  ): Promise<Answer<Name>> {
    const { signal } = this.ended;
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage([name, args, port2], [port2, ...moved]);
    try {
      const [reply] = (await once(port1, 'message', { signal })) as [Reply];
      return valueOf(reply) as Answer<Name>;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      port1.close();
    }
  }

  async release(): Promise<void> {
    this.ended.abort(new UserError('no-trace', t`A newer trace has taken the place of this one.`));
    await this.worker.terminate();
  }
}
