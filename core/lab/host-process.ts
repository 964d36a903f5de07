import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { encodeMessage, messageReader, type Field } from './messages';

export interface HostCommand {
  program: string;
  environment: Environment;
  workingDirectory: string;
  /** Starts it on another machine. */
  start?: () => HostChild;
  /** Puts this machine's paths into what it prints there. */
  toLocal?: (text: string) => string;
}

export interface HostChild {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** What its callers are told once it has ended. */
  ended: Promise<Error>;
  kill(): void;
}

/** The host refused a request, or ended before it answered. */
export class HostError extends Error {}

/** A kernel that prints from every thread would fill memory. */
const MAX_OUTPUT_CHARACTERS = 32_768;

/** Work that is no longer wanted may go on this long, since waiting costs less than a new host. */
const GRACE_MS = 1000;

export const hostEnding = ({ status, signal }: { status: number | null; signal?: string | null }) =>
  new HostError(signal ? t`the host ended with ${signal}` : t`the host ended with status ${status}`);

function startHere({ program, environment, workingDirectory }: HostCommand): HostChild {
  const child = spawn(program, [], { env: environment, cwd: workingDirectory, windowsHide: true });
  const ended = new Promise<Error>((resolve) => {
    child.on('error', ({ message }) => resolve(new HostError(message)));
    child.on('close', (status, signal) => resolve(hostEnding({ status, signal })));
  });
  const { stdin, stdout, stderr } = child;
  return { stdin, stdout, stderr, ended, kill: () => child.kill('SIGKILL') };
}

/** One resident process. It needs only its three standard streams, and ends when its input does. */
export class HostProcess {
  private readonly child: HostChild;
  private readonly waiting: { resolve: (fields: Buffer[]) => void; reject: (error: Error) => void }[] = [];
  private readonly closed: Promise<unknown>;
  private ending?: Error;
  private garbled?: HostError;
  private isKilled = false;
  private output = '';

  constructor(private readonly command: HostCommand) {
    this.child = command.start?.() ?? startHere(command);
    this.child.stdin.on('error', () => {});
    const read = messageReader((fields) => {
      const [caller, problem] = [this.waiting.shift(), String(fields.pop())];
      if (problem) caller?.reject(new HostError(problem));
      else caller?.resolve(fields);
    });
    this.child.stdout.on('data', (chunk: Buffer) => {
      try {
        if (!this.garbled) read(chunk);
      } catch (error) {
        this.garbled = new HostError((error as Error).message);
        void this.stop();
      }
    });
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.output = (this.output + text).slice(-MAX_OUTPUT_CHARACTERS);
    });
    this.closed = this.child.ended.then((ending) => {
      this.ending = this.garbled ?? ending;
      for (const { reject } of this.waiting.splice(0)) reject(this.ending);
    });
  }

  get isAlive(): boolean {
    return !this.ending && !this.isKilled;
  }

  /** Requests need not wait for each other: the host takes them in order. */
  call(...fields: Field[]): Promise<Buffer[]> {
    if (this.ending) return Promise.reject(this.ending);
    const { stdin } = this.child;
    stdin.cork();
    for (const part of encodeMessage(fields)) stdin.write(part);
    process.nextTick(() => stdin.uncork());
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  async numbers(...fields: Field[]): Promise<number[]> {
    return (await this.call(...fields)).map((field) => Number(String(field)));
  }

  /** Ends the host if `work` goes on for long after the signal is aborted. */
  async interruptible<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const giveUp = () => (timer = setTimeout(() => void this.stop(), GRACE_MS));
    if (signal?.aborted) giveUp();
    signal?.addEventListener('abort', giveUp);
    return work.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    });
  }

  /** What it has printed since the last time. */
  takeOutput(): string {
    const { output } = this;
    this.output = '';
    return this.command.toLocal?.(output) ?? output;
  }

  async stop(): Promise<void> {
    this.isKilled = true;
    this.child.kill();
    await this.closed;
  }
}
