/** One long-lived `sh` on another machine, reached through ssh or, inside a Slurm job, through srun. */
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { t } from '../../../protocol/i18n';
import { quoteForShell } from '../../process/quoting';
import { UserError } from '../../user-error';
import { afterGreeting, splitAt } from './marked-streams';
import { EVENT, MARK, SIGNAL_FUNCTION } from './session-scripts';

/** The streams of a command on the shell's machine. */
export interface Channel {
  input: Writable;
  output: Readable;
  errors: Readable;
  /** Once it has gone. Rejects if the cause was not the command's own. */
  ended: Promise<unknown>;
}

export interface Transport extends Channel {
  /** Words the reason for its end. `isOpen` says whether the shell ever answered. */
  explain(log: string, isOpen: boolean): Promise<UserError> | UserError;
  /** Runs a script on the same machine, with streams of its own. Input may follow once the script has printed something. */
  openChannel(script: string): Channel;
  /** Hears the end of all that has been printed on the error stream. */
  onLog?(log: string): void;
  /** Whether this process should stay alive for it. */
  hold?(isNeeded: boolean): void;
}

const PING_MS = 5000;
const MAX_LOG_CHARACTERS = 8192;
const EVENT_LINE = new RegExp(`${EVENT}(\\w+):(.*)`);

/** The line of a log that shows a full disk. */
export const fullDiskLine = (log: string): string | undefined =>
  log.split('\n').find((line) => /No space left on device|Disk quota exceeded|: Wrote only \d/.test(line));

/** From what a utility printed. */
export function failureOn(host: string, log: string): UserError {
  const full = fullDiskLine(log);
  const line = full ?? log.split('\n')[0] ?? '';
  return new UserError(full ? 'disk-full' : 'remote-failed', t`On ${host}: ${line}`, {
    fix: full ? t`Free some room with "warpbench remote clean ${host}", or choose another "folder".` : undefined,
  });
}

export class Shell {
  /** Once it has answered: our folder on its machine, and the Slurm job and node that it is in. */
  readonly ready: Promise<{ folder: string; job: string; node: string }>;
  readonly ended: Promise<UserError>;
  ending?: UserError;
  /** Its private folder, which is also where commands run. */
  session = '';
  /** By the name of a process. */
  readonly listeners = new Map<string, (event: string) => void>();
  private readonly replies: ((part: Buffer) => void)[] = [];
  private readonly waiting = new Set<(error: UserError) => void>();
  private names = 0;

  constructor(
    readonly host: string,
    readonly transport: Transport,
  ) {
    transport.input.on('error', () => {});
    let log = '';
    createInterface(transport.errors).on('line', (line) => {
      const [, name, event = ''] = EVENT_LINE.exec(line) ?? [];
      if (name) return this.listeners.get(name)?.(event);
      log = `${log}${line}\n`.slice(-MAX_LOG_CHARACTERS);
      transport.onLog?.(log);
    });
    afterGreeting(transport.output).rest.on(
      'data',
      splitAt(MARK, (part) => this.replies.shift()?.(part)),
    );
    const pings = setInterval(() => this.session && this.send(':'), PING_MS).unref();
    this.ready = this.awaited(this.nextPart()).then((answer) => {
      this.send(`exec 3>&1 4>&2\n${SIGNAL_FUNCTION}`);
      const [session = '', folder = '', job = '', node = ''] = String(answer).split('\n');
      [this.session, log] = [session, ''];
      return { folder, job, node };
    });
    this.ended = transport.ended
      .then(
        () => transport.explain(log, this.session !== ''),
        (error: UserError) => error,
      )
      .then((ending) => {
        clearInterval(pings);
        this.ending = ending;
        for (const reject of this.waiting) reject(ending);
        return ending;
      });
  }

  newName(): string {
    return String(this.names++);
  }

  /** Gives what the script prints. Calls need not wait for each other: the shell takes them in order. */
  async call(script: string): Promise<Buffer> {
    const reply = Promise.all([this.nextPart(), this.nextPart()]);
    this.send(`problem=$({ ${script}\n} 2>&1 >&3 </dev/null); printf %s "${MARK}$? $problem"${MARK}`);
    const [output, outcome] = await this.awaited(reply);
    if (String(outcome).startsWith('0 ')) return output;
    throw failureOn(this.host, String(outcome).replace(/^\d+ /, ''));
  }

  /** Nothing waits for it. */
  tell(script: string): void {
    this.send(`{ ${script}\n} </dev/null >/dev/null 2>&1`);
  }

  /** The folder is deleted when the shell ends, if not before. */
  async markTemporary(folder: string): Promise<void> {
    await this.call(`printf '%s\\0' ${quoteForShell(folder)} >>temporaries`);
  }

  discard(folder: string): void {
    this.tell(`rm -rf -- ${quoteForShell(folder)}`);
  }

  /** The shell then ends all that it has started. */
  async close(): Promise<void> {
    this.transport.hold?.(true);
    this.transport.input.end();
    await this.ended;
  }

  /** Keeps this process alive until the answer comes, and rejects if it never will. */
  async awaited<Result>(answer: Promise<Result>): Promise<Result> {
    let reject: (error: UserError) => void = () => {};
    const outcome = new Promise<Result>((resolve, onError) => void answer.then(resolve, (reject = onError)));
    if (this.ending) reject(this.ending);
    this.waiting.add(reject);
    this.transport.hold?.(true);
    return outcome.finally(() => {
      this.waiting.delete(reject);
      if (this.waiting.size === 0 && this.transport.input.writable) this.transport.hold?.(false);
    });
  }

  private nextPart(): Promise<Buffer> {
    return new Promise((resolve) => this.replies.push(resolve));
  }

  /** In braces, so that a command that a lost connection cuts short is not run. */
  private send(script: string): void {
    if (!this.ending && this.transport.input.writable) this.transport.input.write(`{ ${script}\n}\n`);
  }
}
