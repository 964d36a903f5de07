import { closeSync, constants, openSync } from 'node:fs';
import { constants as system } from 'node:os';
import { spawn, type IPty } from 'node-pty';
import { signalDescendants } from '../../core/process/process-tree';
import type { Environment } from '../../core/process/run-tool';
import { throughConsole } from '../../core/process/windows';
import type { Command } from '../../protocol/build';

export interface PtyCommand extends Command {
  workingDirectory: string;
  environment: Environment;
}

export interface Ending {
  status: number;
  signal?: NodeJS.Signals;
  /** Warpbench ended it. */
  stopped: boolean;
}

export interface Size {
  columns: number;
  rows: number;
}

/** Characters sent and not yet drawn. xterm drops what it cannot keep up with. */
const PAUSE_ABOVE = 100_000;
const RESUME_BELOW = 5000;
const BATCH_MS = 4;
const EXIT_POLL_MS = 40;
const KILL_AFTER_MS = 1500;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process on a terminal of its own, which never outruns the screen and whose last words are never lost. */
export class PtyProcess {
  readonly ended: Promise<Ending>;
  private readonly pty: IPty;
  private isRunning = true;
  private stopped = false;
  private undrawn = 0;
  private exitPoll?: NodeJS.Timeout;

  constructor(command: PtyCommand, size: Size, onOutput: (text: string) => void) {
    const needsConsole = process.platform === 'win32' && command.program === process.execPath;
    const { program, args, environment } = needsConsole ? throughConsole(command, command.environment) : command;
    const env = Object.fromEntries(
      Object.entries({ ...environment, COLORTERM: 'truecolor' }).filter(([, value]) => value !== undefined),
    );
    this.pty = spawn(program, args, {
      name: 'xterm-256color',
      cwd: command.workingDirectory,
      env,
      cols: size.columns,
      rows: size.rows,
    });
    // Linux reports a hang-up as soon as the program's end closes, and libuv then stops reading what is still queued.
    const { ptsName } = this.pty as IPty & { ptsName?: string };
    const held =
      process.platform === 'linux' && ptsName ? openSync(ptsName, constants.O_RDWR | constants.O_NOCTTY) : undefined;

    let batch = '';
    const flush = () => {
      if (batch) onOutput(batch);
      batch = '';
    };
    this.pty.onData((text) => {
      if (!batch) setTimeout(flush, BATCH_MS);
      batch += text;
      this.undrawn += text.length;
      if (this.undrawn > PAUSE_ABOVE) this.pause();
    });
    this.ended = new Promise((resolve) => {
      this.pty.onExit(({ exitCode, signal: number }) => {
        this.isRunning = false;
        clearInterval(this.exitPoll);
        if (held !== undefined) closeSync(held);
        flush();
        const [signal] = Object.entries(system.signals).find(([, value]) => value === number) ?? [];
        resolve({ status: exitCode, signal: signal as NodeJS.Signals | undefined, stopped: this.stopped });
      });
    });
  }

  get pid(): number {
    return this.pty.pid;
  }

  write(text: string): void {
    if (this.isRunning) this.pty.write(text);
  }

  resize({ columns, rows }: Size): void {
    if (this.isRunning && isAlive(this.pty.pid)) this.pty.resize(columns, rows);
  }

  acknowledge(characters: number): void {
    this.undrawn = Math.max(0, this.undrawn - characters);
    if (this.undrawn < RESUME_BELOW) this.resume();
  }

  /** Ends the process and everything it started. */
  async stop(): Promise<void> {
    if (!this.isRunning) return;
    this.stopped = isAlive(this.pty.pid);
    const signalAgain = await signalDescendants(this.pty.pid, 'SIGHUP');
    const timer = setTimeout(() => signalAgain('SIGKILL'), KILL_AFTER_MS);
    await this.ended;
    clearTimeout(timer);
    if (process.platform !== 'win32') signalAgain('SIGKILL');
  }

  private pause(): void {
    if (this.exitPoll || !isAlive(this.pty.pid)) return;
    this.pty.pause();
    // node-pty closes the terminal a moment after the process ends, read or not.
    this.exitPoll = setInterval(() => isAlive(this.pty.pid) || this.resume(), EXIT_POLL_MS);
  }

  private resume(): void {
    clearInterval(this.exitPoll);
    this.exitPoll = undefined;
    this.pty.resume();
  }
}
