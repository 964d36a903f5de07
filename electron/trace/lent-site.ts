/** Lends a site to a worker thread. The worker waits for each answer, since some of a site's methods are synchronous. */
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Site } from '../../core/run/site';
import { UserError } from '../../core/user-error';
import type { Reply } from '../../protocol/bridge';
import { describeFailure } from '../failure';

type Method = 'findTool' | 'launch' | 'collect' | 'localPath' | 'sitePath';

export interface Loan extends Pick<Site, 'device' | 'folder' | 'failure'> {
  port: MessagePort;
  /** Counts the answers. */
  answers: Int32Array;
}

export async function replyOf(work: () => unknown): Promise<Reply> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, failure: describeFailure(error) };
  }
}

export function valueOf(reply: Reply): unknown {
  if (reply.ok) return reply.value;
  throw new UserError(reply.failure.code, reply.failure.message, reply.failure.details);
}

/** The loan ends when the worker closes its port or exits. */
export function lendSite(site: Site): Loan {
  const { port1: own, port2: port } = new MessageChannel();
  const answers = new Int32Array(new SharedArrayBuffer(4));
  async function answer(method: Method, args: unknown[]) {
    own.postMessage(await replyOf(() => Reflect.apply(site[method], site, args)));
    Atomics.add(answers, 0, 1);
    Atomics.notify(answers, 0);
  }
  own.on('message', ([method, args]: [Method, unknown[]]) => void answer(method, args));
  return { device: site.device, folder: site.folder, failure: site.failure, port, answers };
}

export function borrowSite({ port, answers, ...facts }: Loan): Site {
  function ask<Name extends Method>(method: Name, args: Parameters<Site[Name]>): Awaited<ReturnType<Site[Name]>> {
    const before = Atomics.load(answers, 0);
    port.postMessage([method, args]);
    while (Atomics.load(answers, 0) === before) Atomics.wait(answers, 0, before);
    return valueOf(receiveMessageOnPort(port)?.message as Reply) as Awaited<ReturnType<Site[Name]>>;
  }
  return {
    ...facts,
    findTool: async (...args) => ask('findTool', args),
    launch: async (...args) => ask('launch', args),
    collect: async () => ask('collect', []),
    localPath: (file) => ask('localPath', [file]),
    sitePath: (file) => ask('sitePath', [file]),
    close: async () => port.close(),
  };
}
