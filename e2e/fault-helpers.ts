import fs from 'node:fs';
import path from 'node:path';
import { ignoringFailure } from '../core/ignoring-failure';
import type { Reply } from '../protocol/bridge';
import type { RequestName, RequestParams, RequestResult } from '../protocol/contract';
import { processesMarked } from '../testing/processes';
import { expect, type App, type Sandbox } from './fixture';

/** Every live process that the sandbox's apps have started. */
export const processesOf = (sandbox: Sandbox) => processesMarked(sandbox.config);

export const commandsOf = (sandbox: Sandbox): string[] => processesOf(sandbox).map(({ command }) => command);

/** Waits for such a process, and kills the newest. */
export async function killProcess(sandbox: Sandbox, pattern: RegExp): Promise<void> {
  const kill = () => {
    const found = processesOf(sandbox).findLast(({ command }) => pattern.test(command));
    return found && ignoringFailure(() => process.kill(found.pid, 'SIGKILL'));
  };
  await expect.poll(kill, { message: `a process like ${pattern}`, intervals: [5], timeout: 45_000 }).toBe(true);
}

/** The lock of a killed build holds up the next for five seconds. This lets them pass at once. */
export function expireLocks(): void {
  const builds = path.join(process.env.WARPBENCH_CACHE ?? '', 'builds');
  for (const name of ignoringFailure(() => fs.readdirSync(builds)) ?? [])
    ignoringFailure(() => fs.utimesSync(path.join(builds, name, 'build.lock'), 0, 0));
}

/** Sends a request as the page does. */
export const replyTo = (app: App, name: string, params?: unknown): Promise<Reply> =>
  app.page.evaluate((sent) => window.warpbench.request(sent.name, sent.params), { name, params });

export async function ask<Name extends RequestName>(app: App, name: Name, params: RequestParams<Name>) {
  const reply = await replyTo(app, name, params);
  if (!reply.ok) throw new Error(`${name}: ${reply.failure.message}`);
  return reply.value as RequestResult<Name>;
}
