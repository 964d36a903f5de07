/** Runs the program until there is something to show. The stops on the way are the debugger's own business. */
import { constants } from 'node:os';
import type { StepKind, Stop } from '../../protocol/debug';
import { t } from '../../protocol/i18n';
import { LAUNCH_FILE } from '../devices/cpu/kernels';
import { describeSignal, statusOfSignal } from '../run/exit';
import type { Breakpoints, Scope } from './breakpoints';
import type { CpuLink, Hook } from './cpu-link';
import type { Gdb } from './gdb';
import { textOf, type MiFields } from './mi-parser';
import { listStack, MAX_FRAMES, measureStack, selectFrame, type GdbFrame } from './stack';

export interface Halt extends Pick<Stop, 'reason' | 'message'> {
  /** Where a fault happened. The stack may be past it, or not show it. cuda-gdb gives the file without its folder. */
  place?: { file: string; line: number };
}

export type Outcome = Halt | { reason: 'exit'; status: number };
/** The command has done what it was asked, or a hook has cut it short. */
type Progress = { reason: 'stepped' | 'finished' | Exclude<Hook, 'error'> };

export const RUN = '-exec-run';
const CONTINUE = '-exec-continue';
export const THREAD_ENDED = t`The thread that you were stepping has ended.`;
const DEEP = t`The program crashed (SIGSEGV) in very deep recursion, which has probably used up the stack.`;
/** The CPU runtime catches these in a kernel, and then says more than gdb can. */
const EXPLAINED = /^SIG(SEGV|BUS|FPE|ILL)$/;

const isOutcome = (stop: Outcome | Progress): stop is Outcome =>
  ['exit', 'breakpoint', 'step', 'pause', 'fault'].includes(stop.reason);

const withMessage = (outcome: Outcome, message?: string): Outcome =>
  outcome.reason === 'exit' ? outcome : { ...outcome, message: outcome.message ?? message };

export class Execution {
  private wantsPause = false;
  /** Set while a stop may be asked for just to change breakpoints. */
  private isFree = false;
  private isInterrupted = false;

  constructor(
    private readonly gdb: Gdb,
    private readonly breakpoints: Breakpoints,
    private readonly cpu?: CpuLink,
  ) {}

  async pause(): Promise<void> {
    this.wantsPause = true;
    await this.interrupt();
  }

  /** Stops the program for a moment. A step takes up the change when it ends. */
  async breakpointsChanged(): Promise<void> {
    if (this.isFree) await this.interrupt();
  }

  /** Called when the user has been shown a stop. */
  settle(): void {
    this.wantsPause = false;
  }

  async run(scope: Scope = {}, command = CONTINUE): Promise<Outcome> {
    for (let stop = await this.go(command, scope); ; stop = await this.go(CONTINUE, scope))
      if (isOutcome(stop)) return stop;
  }

  /** For a command typed in the console that has started the program. */
  async follow(stopping: Promise<MiFields>): Promise<Outcome> {
    const stop = await this.interpret(await stopping);
    if (!stop || stop.reason === 'change') return this.run();
    return isOutcome(stop) ? stop : { reason: 'step' };
  }

  /** A pause often falls between two threads of a kernel, where there is nothing to see. */
  async leaveRuntime(pause: Halt): Promise<Outcome> {
    const { frames } = await listStack(this.gdb);
    const isInRuntime = frames.some(({ name }) => name.includes('warpbench::cpu::'));
    if (!this.cpu?.isAttached || !isInRuntime || frames.some(({ isUsers }) => isUsers)) return pause;
    this.settle();
    const stop = await this.continueTo(['thread_start', 'launch_end']);
    const outcome = stop.reason === 'thread_start' ? await this.enterThread() : isOutcome(stop) ? stop : pause;
    return outcome.reason === 'step' ? pause : outcome;
  }

  async step(kind: StepKind): Promise<Outcome> {
    const start = await measureStack(this.gdb);
    // While the thread waits at a barrier the others run, and must not stop.
    const scope = { alsoIf: start.inKernel ? await this.cpu?.sameThread() : undefined };
    let origin = start.frames.find(({ isUsers }) => isUsers);
    let hasStepped = false;
    for (let { frames } = start; ; { frames } = await measureStack(this.gdb)) {
      const deepest = !origin || kind === 'into' ? Infinity : origin.depth - Number(kind === 'out');
      const target = frames.find(({ isUsers, depth }) => isUsers && depth <= deepest);
      if (!target) return scope.alsoIf ? this.leaveThread() : this.run();
      const isAtOrigin = target.depth === origin?.depth && target.line === origin.line;
      if (target.level === 0 && (hasStepped || !isAtOrigin)) return { reason: 'step' };

      const entersLaunch = kind === 'into' && !start.inKernel && frames[0]?.file === LAUNCH_FILE;
      let stop = await this.go(await this.commandToward(target, kind), scope, entersLaunch ? ['thread_start'] : []);
      // A hook has cancelled the command. The host's frames are in sight again when the launch ends.
      if (stop.reason === 'change') stop = await this.continueTo([entersLaunch ? 'thread_start' : 'launch_end'], scope);
      if (isOutcome(stop)) return stop;
      if (stop.reason === 'thread_start') return this.enterThread();
      hasStepped = stop.reason === 'stepped';
      origin ??= target;
    }
  }

  /** On the CPU device, goes on to the next breakpoint, or else to the host's line after the launch. */
  async runInLaunch(scope: Scope, messageAtEnd?: string): Promise<Outcome> {
    const stop = await this.continueTo(['launch_end'], scope);
    return isOutcome(stop) ? stop : withMessage(await this.step('over'), messageAtEnd);
  }

  private async commandToward({ level }: GdbFrame, kind: StepKind): Promise<string> {
    await selectFrame(this.gdb, Math.max(0, level - 1));
    return level > 0 ? '-exec-finish' : kind === 'into' ? '-exec-step' : '-exec-next';
  }

  /** From the hook, in a frame that is not yet on a line of the user's. */
  private async enterThread(): Promise<Outcome> {
    const scope = { alsoIf: await this.cpu?.sameThread() };
    for (let command = '-exec-finish'; ; command = '-exec-next') {
      const stop = await this.go(command, scope);
      if (isOutcome(stop)) return stop;
      if ((await listStack(this.gdb)).frames[0]?.file !== LAUNCH_FILE) return { reason: 'step' };
    }
  }

  private async leaveThread(): Promise<Outcome> {
    return withMessage(await this.runInLaunch({}), THREAD_ENDED);
  }

  private async continueTo(hooks: Hook[], scope: Scope = {}): Promise<Outcome | Progress> {
    for (;;) {
      const stop = await this.go(CONTINUE, scope, hooks);
      if (stop.reason !== 'change') return stop;
    }
  }

  private async go(first: string, scope: Scope, hooks: Hook[] = []): Promise<Outcome | Progress> {
    const { gdb } = this;
    for (let command = first; ;) {
      const { wanted } = this.breakpoints;
      await this.breakpoints.apply(scope);
      await this.cpu?.stopAt([...hooks, 'error', ...(scope.alsoIf ? [] : (['change'] as const))]);
      const stopping = gdb.nextStop();
      gdb.takePrinted();
      await gdb.send(command);
      this.isFree = command === CONTINUE || command === RUN;
      if (this.wantsPause) await this.interrupt();
      else if (wanted !== this.breakpoints.wanted) await this.breakpointsChanged();
      const fields = await stopping.finally(() => (this.isFree = false));
      const stop = await this.interpret(fields);
      if (stop) return stop;
      // An interruption that lost a race with the last stop arrives before a step has begun.
      if (fields['signal-name'] !== 'SIGINT' || command === RUN) command = CONTINUE;
    }
  }

  private async interrupt(): Promise<void> {
    if (!this.gdb.isRunning) return;
    this.isInterrupted = true;
    await this.gdb.send('-exec-interrupt');
  }

  /** Undefined if the program should simply go on. */
  private async interpret(fields: MiFields): Promise<Outcome | Progress | undefined> {
    const [reason, signal] = [textOf(fields.reason), textOf(fields['signal-name'])];
    if (reason === 'exited-signalled') return { reason: 'exit', status: statusOfSignal(signal as NodeJS.Signals) || 1 };
    if (reason.startsWith('exited')) return { reason: 'exit', status: parseInt(textOf(fields['exit-code']) || '0', 8) };
    if (reason === 'signal-received') return this.interpretSignal(signal, fields);
    if (reason === 'end-stepping-range') return { reason: 'stepped' };
    if (reason !== 'breakpoint-hit')
      return /watchpoint/.test(reason) ? { reason: 'breakpoint' } : { reason: 'finished' };

    const number = textOf(fields.bkptno);
    const hook = this.cpu?.hookNumbered(number);
    if (this.cpu && hook === 'change') this.cpu.isAttached = true;
    if (hook === 'error') {
      const { file, line, message = '' } = (await this.cpu?.error()) ?? {};
      const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
      return { reason: 'fault', message: sentence, place: file && line ? { file, line } : undefined };
    }
    if (hook) return { reason: hook };
    const message = /Error in testing[^\n]*\n[^\n]*/.exec(this.gdb.takePrinted())?.[0];
    return { reason: this.breakpoints.isCursor(number) ? 'step' : 'breakpoint', message };
  }

  private async interpretSignal(signal: string, fields: MiFields): Promise<Halt | undefined> {
    if (signal === 'SIGINT' || signal === '0') {
      const isForBreakpoints = this.isInterrupted && !this.wantsPause;
      this.isInterrupted = false;
      return isForBreakpoints ? undefined : { reason: 'pause' };
    }
    if (signal === 'SIGTRAP') return { reason: 'breakpoint' };
    const stack = EXPLAINED.test(signal) ? await listStack(this.gdb) : undefined;
    if (this.cpu && stack?.inKernel) return undefined;
    if (signal === 'SIGSEGV' && stack && stack.frames.length > MAX_FRAMES) return { reason: 'fault', message: DEEP };
    if (signal in constants.signals) return { reason: 'fault', message: describeSignal(signal as NodeJS.Signals) };
    // A GPU runs on a little after a bad access. cuda-gdb names the line that made it.
    const place = fields.filename ? { file: textOf(fields.filename), line: Number(fields.line) } : undefined;
    const cause = `${textOf(fields['signal-meaning'])} (${signal})`;
    // The stack may have left the function by now, so the message says it too. A file's name with escapes is cut short.
    const isNamed = place && /^[\w.-]+$/.test(place.file) && !/^[23][0-7]{2}/.test(place.file);
    const message = isNamed
      ? t`The kernel failed at ${place.file}:${place.line}: ${cause}.`
      : t`The kernel failed: ${cause}.`;
    return { reason: 'fault', message, place };
  }
}
