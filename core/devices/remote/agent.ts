/** Our end of `native-kernels/remote-agent`, which is reached through ssh or, inside a Slurm job, through srun. */
import { once } from 'node:events';
import type { Duplex, Readable, Writable } from 'node:stream';
import type { RunCommand } from '../../../protocol/build';
import { encodeMessage, messageReader, type Field } from '../../lab/messages';
import { UserError } from '../../user-error';
import { AgentStream } from './agent-stream';

export interface Transport {
  input: Writable;
  output: Readable;
  /** Gives the reason, once the other end has gone. */
  ended: Promise<UserError>;
  /** Whether this process should stay alive for it. */
  hold?(isNeeded: boolean): void;
}

export interface TerminalRequest {
  /** For input, output and errors in turn: `t` for the terminal, `-` for a pipe, and `o` for the same as output. */
  marks: string;
  rows: number;
  columns: number;
}

export interface RemoteProcess {
  /** Its standard input and output. */
  pipe: Duplex;
  errors: Readable;
  terminal: Readable;
  /** Once all its output has come. Rejects if the agent is lost. */
  ended: Promise<{ status: number; signal?: NodeJS.Signals }>;
  kill: (signal: NodeJS.Signals) => void;
  resize(rows: number, columns: number): void;
}

const GREETING = '\nWARPBENCH-AGENT\n';
const PING_MS = 5000;
const NO_TERMINAL = { marks: '---', rows: 0, columns: 0 };
/** By Linux's numbers, which are not those of every laptop. */
const SIGNALS =
  ' HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ'
    .split(' ')
    .map((name) => `SIG${name}` as NodeJS.Signals);

const counted = (items: string[]) => [items.length, ...items];

export class Agent {
  /** Once it has answered: its own path, and the Slurm job and node that it is in. */
  readonly ready: Promise<string[]>;
  readonly ended: Promise<UserError>;
  ending?: UserError;
  private readonly replies: ((fields: Buffer[]) => void)[] = [];
  private readonly streams = new Map<string, AgentStream>();
  /** By the kind of message and the name in it. */
  private readonly listeners = new Map<string, (fields: Buffer[]) => void>();
  private readonly waiting = new Set<(error: UserError) => void>();
  private names = 0;

  constructor(
    readonly host: string,
    private readonly transport: Transport,
  ) {
    transport.input.on('error', () => {});
    const read = messageReader((fields) => this.dispatch(fields));
    let banner: Buffer | undefined = Buffer.of();
    transport.output.on('data', (chunk: Buffer) => {
      if (!banner) return read(chunk);
      const seen = Buffer.concat([banner.subarray(-GREETING.length), chunk]);
      const start = seen.indexOf(GREETING);
      banner = start < 0 ? seen : undefined;
      if (start >= 0) read(seen.subarray(start + GREETING.length));
    });
    const pings = setInterval(() => banner || this.send('ping'), PING_MS).unref();
    this.ready = this.awaited((resolve) => this.listeners.set('hello', (fields) => resolve(fields.map(String))));
    this.ended = transport.ended.then((ending) => {
      clearInterval(pings);
      this.ending = ending;
      for (const reject of this.waiting) reject(ending);
      for (const stream of this.streams.values()) stream.push(null);
      return ending;
    });
  }

  get isIdle(): boolean {
    return this.waiting.size === 0;
  }

  /** Requests need not wait for each other: the agent takes them in order. */
  async call(...fields: Field[]): Promise<Buffer[]> {
    const reply = await this.awaited<Buffer[]>((resolve) => {
      this.replies.push(resolve);
      this.send('call', ...fields);
    });
    const problem = String(reply.pop());
    if (!problem) return reply;
    const isFull = /No space left|quota/.test(problem);
    throw new UserError(isFull ? 'disk-full' : 'remote-failed', `On ${this.host}: ${problem}.`, {
      fix: isFull
        ? `Free some room with "warpbench remote clean ${this.host}", or choose another "folder".`
        : undefined,
    });
  }

  spawn(command: RunCommand, { marks, rows, columns }: TerminalRequest = NO_TERMINAL): RemoteProcess {
    const name = String(this.names++);
    const [pipe, errors, terminal] = [this.open(name), this.open(`${name}e`), this.open(`${name}t`)];
    const outputs = { [name]: marks[1] === '-', [`${name}e`]: marks[2] === '-', [`${name}t`]: marks.includes('t') };
    const heard = (key: string) =>
      this.awaited<Buffer[]>((resolve, settled) => {
        this.listeners.set(key, resolve);
        void settled.then(() => this.listeners.delete(key));
      });
    const variables = Object.entries(command.environment).map(([key, value]) => `${key}=${value}`);
    const words = [...counted(variables), ...counted([command.program, ...command.args])];
    const ended = Promise.all([
      heard(`exit ${name}`),
      this.call('spawn', name, marks, rows, columns, command.workingDirectory, ...words),
      ...Object.entries(outputs).map(([stream, isUsed]) => (isUsed ? heard(`end ${stream}`) : this.finish(stream))),
    ]).then(([[status, number]]) => {
      const signal = Number(String(number));
      return { status: Number(String(status)), signal: signal > 0 ? (SIGNALS[signal] ?? 'SIGKILL') : undefined };
    });
    ended.catch(() => {}).finally(() => Object.keys(outputs).forEach((stream) => this.streams.delete(stream)));
    return {
      pipe,
      errors,
      terminal,
      ended,
      kill: (signal) => this.send('signal', name, SIGNALS.indexOf(signal)),
      resize: (height, width) => this.send('resize', name, height, width),
    };
  }

  /** The address of a private Unix socket on the agent's machine. */
  async listen(serve: (connection: Duplex) => void): Promise<string> {
    const name = String(this.names++);
    this.listeners.set(`accept ${name}`, ([stream]) => serve(this.open(String(stream))));
    return String((await this.call('listen', name))[0]);
  }

  /** Deletes a folder that was declared temporary, which otherwise goes when the agent does. Nothing waits for it. */
  discard(folder: string): void {
    this.replies.push(() => {});
    this.send('call', 'remove', folder);
  }

  /** The agent then ends all that it has started. */
  async close(): Promise<void> {
    this.transport.hold?.(true);
    this.transport.input.end();
    await this.ended;
  }

  private send(...fields: Field[]): void {
    if (!this.ending && this.transport.input.writable) this.transport.input.write(Buffer.concat(encodeMessage(fields)));
  }

  private open(name: string): AgentStream {
    const stream = new AgentStream(name, (...fields) => this.send(...fields));
    this.streams.set(name, stream);
    void once(stream, 'close')
      .finally(() => this.streams.delete(name))
      .catch(() => {});
    return stream;
  }

  private finish(name: string): void {
    this.streams.get(name)?.push(null);
  }

  /** Keeps this process alive until the answer comes, and rejects if it never will. */
  private awaited<Result>(ask: (resolve: (result: Result) => void, settled: Promise<void>) => void): Promise<Result> {
    if (this.ending) return Promise.reject(this.ending);
    let [resolve, reject]: [(result: Result) => void, (error: UserError) => void] = [() => {}, () => {}];
    const answer = new Promise<Result>((onResult, onError) => ([resolve, reject] = [onResult, onError]));
    this.waiting.add(reject);
    this.transport.hold?.(true);
    const release = () => {
      this.waiting.delete(reject);
      if (this.isIdle && this.transport.input.writable) this.transport.hold?.(false);
    };
    ask(resolve, answer.then(release, release));
    return answer;
  }

  private dispatch([first, ...fields]: Buffer[]): void {
    const kind = String(first);
    if (kind === 'reply') return this.replies.shift()?.(fields);
    if (kind === 'hello') return this.listeners.get(kind)?.(fields);
    const [name, content = Buffer.of()] = [String(fields.shift()), fields[0]];
    if (kind === 'data') this.streams.get(name)?.receive(content);
    if (kind === 'took') this.streams.get(name)?.acknowledge(Number(String(content)));
    if (kind === 'end') this.finish(name);
    this.listeners.get(`${kind} ${name}`)?.(fields);
  }
}
