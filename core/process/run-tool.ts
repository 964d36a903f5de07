import { spawn } from 'node:child_process';
import type { Command } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { startTied } from './orphans';
import { keepLowPriority } from './priority';
import { signalTree } from './process-tree';
import { consoleCodePage, decodeConsoleOutput } from './windows';

export type Environment = Record<string, string | undefined>;

export interface ToolOptions {
  environment: Environment;
  workingDirectory?: string;
  input?: string;
  signal?: AbortSignal;
  /** For a tool whose output is data. What comes after so many bytes is dropped. */
  maxLogBytes?: number;
  /** By default UTF-8, or on Windows the console's code page. */
  decode?: (bytes: Buffer) => string;
  /** Hears the output as it comes. */
  onOutput?: (text: string) => void;
}

export interface ToolResult {
  ok: boolean;
  /** Both streams, in the order they arrived. */
  log: string;
}

/** One template error can print gigabytes. The first errors are the ones that matter. */
const MAX_LOG_BYTES = 16 * 1024 * 1024;

const decodeOutput = (bytes: Buffer) =>
  process.platform === 'win32' ? decodeConsoleOutput(bytes, consoleCodePage) : bytes.toString();

const ownError = (message: string) => `warpbench: error: ${message}\n`;

/** For the log of a tool, which says nothing itself when a signal ends it. */
export const endingLine = (program: string, signal?: string | null): string =>
  signal ? ownError(t`${program} was ended by ${signal}`) : '';

/** Runs a program on pipes, with no shell. Aborting ends it and all its children, and rejects. */
export function runTool({ program, args }: Command, options: ToolOptions): Promise<ToolResult> {
  const { environment, workingDirectory, input, signal, maxLogBytes = MAX_LOG_BYTES, decode = decodeOutput } = options;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = startTied(() =>
      spawn(program, args, {
        cwd: workingDirectory,
        env: environment,
        detached: process.platform !== 'win32',
        windowsHide: true,
      }),
    );
    keepLowPriority(child);
    const chunks: Buffer[] = [];
    let bytes = 0;
    const collect = (chunk: Buffer) => {
      if ((bytes += chunk.length) <= maxLogBytes) chunks.push(chunk);
      options.onOutput?.(decode(chunk));
    };
    const kill = () => child.pid !== undefined && signalTree(child.pid, 'SIGKILL');
    const finish = (ok: boolean, ending: string) => {
      signal?.removeEventListener('abort', kill);
      if (signal?.aborted) reject(signal.reason);
      else resolve({ ok, log: decode(Buffer.concat(chunks)).replaceAll('\r\n', '\n') + ending });
    };
    signal?.addEventListener('abort', kill);
    child.stdout.on('data', collect);
    child.stderr.on('data', collect);
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => finish(false, ownError(t`cannot start ${program}: ${error.message}`)));
    child.on('close', (status, killedBy) => finish(status === 0, endingLine(program, killedBy)));
  });
}
