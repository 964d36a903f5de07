/** Remembers what tools have answered, for as long as the files that decide the answer stay the same. */
import { readFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import type { Command } from '../../protocol/build';
import { language, t } from '../../protocol/i18n';
import { hashOf, stampOf } from '../fingerprint';
import { cachePath } from '../paths';
import { runTool, type ToolOptions, type ToolResult } from '../process/run-tool';
import { writeAtomically } from '../text/text-file';

/** Raise this when a probe's answer changes shape. */
const PROBE_VERSION = 1;
const ANSWER_FILE = /^[\da-f]{16}\.json$/;
const ANSWER_TIMEOUT_MS = 20_000;

/** For a failure whose cause may go away with no change to a watched file. */
export const BRIEFLY_MS = 30_000;

export interface Probed<Answer> {
  answer: Answer;
  /** Files that the probe came across, such as the real program behind a wrapper. They need not exist. */
  watched?: string[];
  lifetimeMs?: number;
}

interface Entry<Answer> extends Probed<Answer> {
  watched: string[];
  stamps: string;
  atMs: number;
}

const stampsOf = (files: string[]) => files.map((file) => stampOf(file)?.stamp).join();
const underWay = new Map<string, Promise<unknown>>();

function readEntry<Answer>(file: string): Entry<Answer> | undefined {
  try {
    const entry = JSON.parse(readFileSync(file, 'utf8')) as Entry<Answer>;
    const isExpired = Math.abs(Date.now() - entry.atMs) > (entry.lifetimeMs ?? Infinity);
    return !isExpired && entry.stamps === stampsOf(entry.watched) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** `programs` are identified by path, size, inode and times, and `key` is whatever else the answer depends on. */
export async function remembered<Answer>(
  programs: string[],
  key: unknown,
  probe: () => Promise<Probed<Answer>>,
  refresh = false,
): Promise<Answer> {
  const file = cachePath('toolchain', `${hashOf([PROBE_VERSION, language(), programs, stampsOf(programs), key])}.json`);
  const known = !refresh && readEntry<Answer>(file);
  if (known) return known.answer;
  async function probeAndStore(): Promise<Answer> {
    const { answer, watched = [], lifetimeMs } = await probe();
    const entry: Entry<Answer> = { answer, watched, lifetimeMs, stamps: stampsOf(watched), atMs: Date.now() };
    // A cache that cannot be written only costs time.
    await writeAtomically(file, Buffer.from(JSON.stringify(entry))).catch(() => {});
    return answer;
  }
  if (!underWay.has(file))
    underWay.set(
      file,
      probeAndStore().finally(() => underWay.delete(file)),
    );
  return underWay.get(file) as Promise<Answer>;
}

/** Only answers are deleted: the cache may have been moved to where the user has a `toolchain` of their own. */
export async function forgetProbes(): Promise<void> {
  const answers = (await readdir(cachePath('toolchain')).catch(() => [])).filter((name) => ANSWER_FILE.test(name));
  await Promise.all(answers.map((name) => rm(cachePath('toolchain', name), { force: true, maxRetries: 3 })));
}

/** Runs a tool that may be broken in any way, and may hang. */
export function askTool(command: Command, options: ToolOptions, timeoutMs = ANSWER_TIMEOUT_MS): Promise<ToolResult> {
  return runTool(command, { ...options, signal: AbortSignal.timeout(timeoutMs) }).catch((error: Error) => ({
    ok: false,
    log: error.name === 'TimeoutError' ? t`${command.program} gave no answer in ${timeoutMs / 1000} s.` : error.message,
  }));
}
