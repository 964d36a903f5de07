/** One program under the debugger, on either device. */
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Breakpoint, Children, CudaThread, DebugState, SourceLine } from '../../protocol/debug';
import type { StepKind, Stop, Variable } from '../../protocol/debug';
import type { Frame } from '../../protocol/frame';
import type { RawLayout } from '../../protocol/frame-files';
import type { Site } from '../run/site';
import { UserError } from '../user-error';
import { Breakpoints, CURSOR, type Scope } from './breakpoints';
import { CpuLink } from './cpu-link';
import { toDevicePath } from './device-paths';
import { Execution, RUN, THREAD_ENDED, type Halt, type Outcome } from './execution';
import { ENDED, refusal, type Gdb } from './gdb';
import { configure, type Connection } from './launch';
import { readPicture } from './memory';
import { listStack, readFocus, selectFrame, usersFrames } from './stack';
import { Variables } from './variables';

export interface DebugListener {
  onState: (state: DebugState) => void;
  onProblems: (problems: Record<number, string>) => void;
}

/** These read more lines from gdb's input, which would be the debugger's own commands. */
const READS_ON =
  /^((comm|defin|docu|whi|compi)\w*\b|if\b|(py\w*|pi|gu\w*|shell|!|expr\w*)\s*$|(python-i|guile-r|tui|layout|edit)\w*\b)/;

export class DebugSession {
  private readonly gdb: Gdb;
  private readonly cpu?: CpuLink;
  private readonly breakpoints: Breakpoints;
  private readonly execution: Execution;
  private readonly variables: Variables;
  /** Questions depend on the selected frame, so they take turns. */
  private readonly inTurn = pLimit(1);
  private state: DebugState = { phase: 'running' };
  private inKernel = false;

  constructor(
    private readonly connection: Connection,
    private readonly site: Site,
    private readonly listener: DebugListener,
  ) {
    const gdb = (this.gdb = connection.gdb);
    this.cpu = site.device.kind === 'cpu' ? new CpuLink(gdb) : undefined;
    this.breakpoints = new Breakpoints(gdb, site, this.cpu, listener.onProblems);
    this.execution = new Execution(gdb, this.breakpoints, this.cpu);
    this.variables = new Variables(gdb);
  }

  start(breakpoints: Breakpoint[], runTo?: SourceLine): void {
    this.breakpoints.wanted = breakpoints;
    void this.drive(async () => {
      await configure(this.gdb).catch((error: unknown) => {
        const printed = this.gdb.takePrinted().trim();
        throw printed ? new UserError('debugger-failed', `The debugger could not start: ${printed}`) : error;
      });
      void this.gdb.closed.then(() => this.close());
      await this.cpu?.start();
      return this.execution.run(await this.scopeFor(runTo), RUN);
    });
  }

  close(problem?: string): void {
    this.connection.close();
    this.announce({ phase: 'ended', problem });
  }

  async setBreakpoints(breakpoints: Breakpoint[]): Promise<void> {
    if (isDeepStrictEqual(breakpoints, this.breakpoints.wanted)) return;
    this.breakpoints.wanted = breakpoints;
    if (this.state.phase === 'running') return this.execution.breakpointsChanged();
    await this.inTurn(() => (this.state.phase === 'paused' ? this.breakpoints.apply() : undefined));
  }

  continue(runTo?: SourceLine): Promise<void> {
    return this.resume(async (stop) => this.execution.run(await this.scopeFor(runTo, stop.focus)));
  }

  step(kind: StepKind): Promise<void> {
    return this.resume(async ({ focus }) => {
      const outcome = await this.execution.step(kind);
      if (this.cpu || !focus || outcome.reason !== 'step') return outcome;
      // cuda-gdb moves on to another thread without a word.
      return isDeepStrictEqual(await readFocus(this.gdb), focus) ? outcome : { ...outcome, message: THREAD_ENDED };
    });
  }

  async pause(): Promise<void> {
    if (this.state.phase === 'running') await this.execution.pause();
  }

  /** A GPU has many threads under way. The CPU device has one, so it runs on until the other is at the same line. */
  focus(only: CudaThread): Promise<void> {
    if (this.cpu)
      return this.resume(({ frames: [here] }) =>
        this.execution.run({
          cursor: here && { ...here, id: CURSOR, enabled: true, condition: '', only },
          ignoresOthers: true,
        }),
      );
    return this.whilePaused(0, async () => {
      await this.gdb
        .type(`cuda block (${only.block.join()}) thread (${only.thread.join()})`)
        .catch((error: unknown) => {
          refusal(error);
          throw new UserError('no-such-thread', 'That thread is not on the GPU now: it has ended, or has not begun.', {
            fix: 'Use Stop in Block and Thread to wait for it.',
          });
        });
      await this.show({ reason: 'step' });
    });
  }

  locals(level: number): Promise<Variable[]> {
    return this.whilePaused(level, () => this.variables.locals(this.inKernel));
  }

  evaluate(level: number, expression: string): Promise<Variable> {
    return this.whilePaused(level, () => this.variables.evaluate(expression));
  }

  children(handle: string, first: number): Promise<Children> {
    return this.whilePaused(undefined, () => this.variables.children(handle, first));
  }

  picture(level: number, pointer: string, layout: RawLayout): Promise<Frame> {
    return this.whilePaused(level, () => readPicture(this.gdb, this.site, this.inKernel, pointer, layout));
  }

  console(level: number, command: string): Promise<string> {
    if (READS_ON.test(command.trim()) || /[\r\n]/.test(command))
      throw new UserError('long-command', 'The console takes only commands of one line.');
    return this.whilePaused(level, async (stop) => {
      const stopping = this.gdb.nextStop();
      let hasRun = false;
      stopping.then(() => (hasRun = true), Boolean);
      const printed = await this.gdb.type(command);
      if (hasRun || this.gdb.isRunning) void this.drive(() => this.execution.follow(stopping));
      // It may have changed a value or the focus.
      else await this.show(stop);
      return printed;
    });
  }

  /** From inside a kernel, the cursor's line is awaited in the same thread. */
  private async scopeFor(runTo?: SourceLine, focus?: CudaThread): Promise<Scope> {
    if (!runTo) return {};
    const isInKernel = focus && (await this.breakpoints.sourceOf(runTo))?.deviceFunctionAt(runTo.line);
    const cursor = { ...runTo, id: CURSOR, enabled: true, condition: '', only: isInKernel ? focus : undefined };
    return { cursor, ignoresOthers: focus !== undefined };
  }

  private whilePaused<Result>(level: number | undefined, work: (stop: Stop) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const { state } = this;
      if (state.phase !== 'paused') throw new UserError('not-paused', 'The program is not paused.');
      if (level !== undefined) await selectFrame(this.gdb, level);
      return work(state.stop);
    });
  }

  /** Resolves once the program is on its way. */
  private resume(run: (stop: Stop) => Promise<Outcome>): Promise<void> {
    return this.whilePaused(0, async (stop) => void this.drive(() => run(stop)));
  }

  private async drive(run: () => Promise<Outcome>): Promise<void> {
    const wasPaused = this.state.phase === 'paused';
    this.announce({ phase: 'running' });
    try {
      const reached = await run().catch((error: unknown): Halt => {
        if (!wasPaused) throw error;
        return { reason: 'pause', message: refusal(error) };
      });
      const outcome = reached.reason === 'pause' ? await this.execution.leaveRuntime(reached) : reached;
      if (outcome.reason !== 'exit') return await this.show(outcome);
      // The program's terminal has gdb for its process, and shows its status.
      await this.gdb.type(`quit ${outcome.status}`);
    } catch (error) {
      this.close(error instanceof UserError && error.code === ENDED ? undefined : (error as Error).message);
    }
  }

  private async show({ reason, message, place }: Halt): Promise<void> {
    const { gdb, site } = this;
    await this.variables.forget();
    await this.breakpoints.apply();
    const stack = await listStack(gdb);
    const frames = await usersFrames(gdb, site, stack);
    const [top] = frames;
    const topFile = stack.frames.find(({ isUsers }) => isUsers)?.file ?? '';
    if (place && top && [topFile, path.posix.basename(toDevicePath(topFile))].includes(place.file))
      top.line = place.line;
    else if (place?.file.startsWith('/') && !top)
      frames.push({ file: site.localPath(place.file), line: place.line, level: null, name: '' });
    await selectFrame(gdb, top?.level ?? 0);
    this.inKernel = stack.inKernel;
    this.variables.isBesideGpu = !this.cpu && !stack.inKernel;
    const focus = stack.inKernel ? await readFocus(gdb) : undefined;
    this.execution.settle();
    this.announce({ phase: 'paused', stop: { reason, message, frames, focus } });
  }

  private announce(state: DebugState): void {
    if (this.state.phase === 'ended') return;
    this.state = state;
    this.listener.onState(state);
  }
}
