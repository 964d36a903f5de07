/** Sends commands to a gdb and matches its answers to them. */
import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';
import { parseMiLine, quote, textOf, type MiFields, type MiRecord } from './mi-parser';

const REFUSED = 'debugger-refused';
export const ENDED = 'debugger-ended';

/** For `catch`: gives the message of a command that gdb refused, and passes anything else on. */
export function refusal(error: unknown): string {
  if (error instanceof UserError && error.code === REFUSED) return error.message;
  throw error;
}

const MAX_PRINTED_CHARACTERS = 200_000;

interface Waiter {
  resolve: (fields: MiFields) => void;
  reject: (error: UserError) => void;
}

export class Gdb {
  /** Resolves when gdb has gone. */
  readonly closed: Promise<void>;
  /** Whether the program runs, as far as gdb has said. */
  isRunning = false;
  readonly notices = new EventEmitter<Record<string, [MiFields]>>();

  private printed = '';
  private lastToken = 0;
  private isClosed = false;
  private readonly waiting = new Map<number, Waiter>();
  private stop?: Waiter;

  constructor(
    output: Readable,
    private readonly input: Writable,
  ) {
    input.on('error', () => {});
    const lines = createInterface({ input: output.setEncoding('latin1') });
    lines.on('line', (line) => this.receive(parseMiLine(line)));
    this.closed = new Promise((resolve) =>
      lines.on('close', () => {
        this.isClosed = true;
        for (const pending of [...this.waiting.values(), this.stop]) pending?.reject(this.ending());
        resolve();
      }),
    );
  }

  /** Text from the user or the disk must go through `quote`. */
  send(command: string): Promise<MiFields> {
    if (this.isClosed) return Promise.reject(this.ending());
    this.input.write(`${++this.lastToken}${command}\n`);
    return new Promise((resolve, reject) => this.waiting.set(this.lastToken, { resolve, reject }));
  }

  /** Runs a command of gdb's own command line, and gives what it printed. */
  async type(command: string): Promise<string> {
    this.takePrinted();
    await this.send(`-interpreter-exec console ${quote(command)}`);
    return this.takePrinted();
  }

  async evaluate(expression: string): Promise<string> {
    return textOf((await this.send(`-data-evaluate-expression ${quote(expression)}`)).value);
  }

  /** The next stop. Ask before the command that starts the program. */
  nextStop(): Promise<MiFields> {
    const stopping = new Promise<MiFields>((resolve, reject) => (this.stop = { resolve, reject }));
    // Nobody waits for it if the command is refused.
    stopping.catch(() => {});
    return stopping;
  }

  /** What gdb has printed since this was last called. */
  takePrinted(): string {
    const { printed } = this;
    this.printed = '';
    return printed;
  }

  private ending(): UserError {
    return new UserError(ENDED, t`Debugging has ended.`);
  }

  private receive(record: MiRecord): void {
    if (record.kind === 'prompt') return;
    if ('text' in record) {
      if (this.printed.length < MAX_PRINTED_CHARACTERS) this.printed += record.text;
      return;
    }
    const { kind, token = 0, name, fields } = record;
    if (kind === 'notice') this.notices.emit(name, fields);
    if (name === 'running') this.isRunning = true;
    if (kind === 'exec' && name === 'stopped') {
      this.isRunning = false;
      this.stop?.resolve(fields);
    }
    if (kind !== 'result') return;
    const answer = this.waiting.get(token);
    this.waiting.delete(token);
    if (name !== 'error') return answer?.resolve(fields);
    // A command can fail after it has said that the program runs, and then no stop follows.
    if (!answer) this.isRunning = false;
    (answer ?? this.stop)?.reject(new UserError(REFUSED, textOf(fields.msg)));
  }
}
