/** Processes on a shell's machine. Paths are that machine's. */
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Command, RunCommand } from '../../../protocol/build';
import { endingLine, type ToolResult } from '../../process/run-tool';
import { endingIn, processScript, toolScript, type Ending, type TerminalRequest } from './process-script';
import { openRelay, type Relay } from './relay';
import { JOB } from './session-scripts';
import type { Shell } from './shell';

export interface RemoteProcess {
  input: Writable;
  output: Readable;
  errors: Readable;
  /** Once all its output has come, which must be read. Rejects if the shell is lost. */
  ended: Promise<Ending>;
  kill: (signal: NodeJS.Signals) => void;
  resize(rows: number, columns: number): void;
}

export interface SpawnOptions {
  terminal?: TerminalRequest;
  /** One that was opened ahead, to save the wait for it. */
  relay?: Relay;
  isJob?: boolean;
}

export interface RemoteToolOptions {
  workingDirectory?: string;
  environment?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

/** One template error can print gigabytes. */
const MAX_TOOL_LOG_BYTES = 16 << 20;
/** A process that the program left behind could hold its output open for ever. */
const QUIET_MS = 2000;

function start(shell: Shell, name: string, script: string, onOutput?: (bytes: Buffer) => void) {
  const reported = new Promise<Ending>((resolve) =>
    shell.listeners.set(name, (event) => {
      const ending = endingIn(event);
      if (ending) resolve(ending);
      else onOutput?.(Buffer.from(event, 'base64'));
    }),
  );
  const exited = shell.awaited(shell.call(script).then(() => reported)).finally(() => shell.listeners.delete(name));
  const kill = (signal: NodeJS.Signals) => shell.tell(`signal_group ${signal.slice('SIG'.length)} ${name}.pid`);
  return { exited, kill };
}

/** Closes the relay once it has nothing more to give. */
async function drain(relay: Relay): Promise<void> {
  const streams = [relay.output, relay.errors];
  const timer = setInterval(() => streams.some((stream) => stream.isPaused()) || relay.close(), QUIET_MS);
  for (const stream of streams) stream.on('data', () => timer.refresh());
  await Promise.all(streams.map((stream) => finished(stream))).finally(() => clearInterval(timer));
}

/** For a process that needs streams of its own. Each takes a channel. */
export function spawnOn(shell: Shell, command: RunCommand, options: SpawnOptions = {}): RemoteProcess {
  const { terminal, relay = openRelay(shell), isJob } = options;
  const name = isJob ? JOB + relay.name : relay.name;
  const { exited, kill } = start(shell, name, processScript(name, command, relay.name, terminal));
  const stop = () => (kill('SIGKILL'), relay.close());
  const ended = shell
    .awaited(Promise.all([exited.then(async (ending) => (await drain(relay), ending)), relay.ended]))
    .then(([ending]) => ending);
  ended.catch(stop);
  return {
    input: relay.input,
    output: relay.output,
    errors: relay.errors,
    ended,
    kill: (signal) => (signal === 'SIGKILL' ? stop() : kill(signal)),
    resize: (rows, columns) => shell.tell(`stty -F "$(cat ${name}.terminal)" rows ${rows} cols ${columns}`),
  };
}

/** As `runTool` does here. It takes no channel unless its output is wanted as it comes, so any number can run. */
export async function runOn(shell: Shell, tool: Command, options: RemoteToolOptions = {}): Promise<ToolResult> {
  const { workingDirectory = '/', environment, input, signal, onOutput } = options;
  signal?.throwIfAborted();
  const command = { ...tool, workingDirectory, environment: { LANGUAGE: 'C', ...environment } };
  const [parts, size]: [Buffer[], { bytes: number }] = [[], { bytes: 0 }];
  const keep = (bytes: Buffer) => (size.bytes += bytes.length) < MAX_TOOL_LOG_BYTES && parts.push(bytes);
  const streamed = (listener: (text: string) => void) => {
    const child = spawnOn(shell, command, { terminal: { marks: '--o', rows: 0, columns: 0 } });
    child.output.setEncoding('utf8').on('data', (text: string) => (keep(Buffer.from(text)), listener(text)));
    child.input.end(input);
    return { exited: child.ended, kill: child.kill };
  };
  const name = shell.newName();
  const { exited, kill } = onOutput ? streamed(onOutput) : start(shell, name, toolScript(name, command, input), keep);
  const cancel = () => kill('SIGKILL');
  signal?.addEventListener('abort', cancel);
  const { status, signal: killedBy } = await exited.finally(() => signal?.removeEventListener('abort', cancel));
  signal?.throwIfAborted();
  const ending = endingLine(command.program, killedBy);
  return { ok: status === 0 && !killedBy, log: Buffer.concat(parts).toString() + ending };
}
