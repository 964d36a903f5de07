import { rm } from 'node:fs/promises';
import path from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter, ResponseError } from 'vscode-jsonrpc/node';
import type { Trial } from '../../protocol/lab';
import type { QueueListener } from '../../protocol/remote';
import { makeScratchFolder } from '../scratch';
import { diagnosticsOf } from './failure';
import { Lab } from './lab';
import { CANCEL_TUNE, FRAME, INTERRUPT, MEASURE, PROPOSE, QUEUE, TUNE, TUNE_PROGRESS } from './methods';
import { propose } from './propose';
import { tune } from './tune';

/** The reply's data is the first error's diagnostic. */
function explained(error: unknown): never {
  const diagnostic = diagnosticsOf(error, '.').find(({ severity }) => severity === 'error');
  throw new ResponseError(1, diagnostic?.message ?? '', diagnostic);
}

/** Answers the parent process until it goes or the signal is aborted, and then ends all that it started. */
export async function serveLab(stop: AbortSignal): Promise<void> {
  // Requests that come before the connection listens would be lost to an await here.
  const made = makeScratchFolder();
  const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
  let isOpen = true;
  const onQueue: QueueListener = (state) => void (isOpen && connection.sendNotification(QUEUE, state));
  const lab = new Lab(onQueue);
  let tuning = new AbortController();
  let tuned: Promise<unknown> = Promise.resolve();

  connection.onRequest(PROPOSE, (request) => propose(request, lab).catch(explained));
  connection.onRequest(FRAME, async ({ inputs, request, lane }) => {
    const stem = path.join(await made, String(lane));
    return { result: await lab.frame(inputs, request, stem), stem };
  });
  connection.onRequest(MEASURE, () => lab.measure().catch(explained));
  connection.onRequest(INTERRUPT, () => lab.interrupt());
  connection.onRequest(CANCEL_TUNE, () => tuning.abort());
  connection.onRequest(TUNE, (request) => {
    tuning.abort();
    const { signal } = (tuning = new AbortController());
    const onTrial = (trial: Trial, total: number) =>
      signal.aborted || void connection.sendNotification(TUNE_PROGRESS, { trial, total });
    const result = tuned
      .then(() => tune(request, { signal, onTrial, onQueue }))
      .catch((error: unknown) => (signal.aborted ? null : explained(error)));
    tuned = result.catch(() => {});
    return result;
  });

  connection.listen();
  await new Promise((resolve) => {
    process.on('disconnect', resolve);
    stop.addEventListener('abort', resolve);
    if (!process.connected) resolve(undefined);
  });
  isOpen = false;
  connection.dispose();
  tuning.abort();
  await Promise.all([lab.close(), tuned]);
  await rm(await made, { recursive: true, force: true, maxRetries: 3 });
  if (process.connected) process.disconnect();
}
