/** One program under the debugger, on either device. */
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Breakpoint, Children, CudaThread, DebugState, SourceLine } from '../../protocol/debug';
import type { StepKind, Stop, Variable } from '../../protocol/debug';
import type { Frame } from '../../protocol/frame';
import type { RawLayout } from '../../protocol/frame-files';
import { t } from '../../protocol/i18n';
import type { Site } from '../run/site';
import { UserError } from '../user-error';
import { Breakpoints, CURSOR, type Scope } from './breakpoints';
import { BuiltSources } from './built-sources';
import { moveFor } from './console-commands';
import { CpuLink } from './cpu-link';
import { toDevicePath } from './device-paths';
import { Execution, RUN, THREAD_ENDED, type Halt, type Outcome } from './execution';
import { ENDED, refusal, type Gdb } from './gdb';
import { configure, type Connection } from './launch';
import { readPicture } from './memory';
import { focusOnGpu, readFocus, requireStillToRun } from './focus';
import { listStack, selectFrame, usersFrames } from './stack';
import { Variables, type UnsetTest } from './variables';

export interface DebugListener {
  onState: (state: DebugState) => void;
  onProblems: (problems: Record<number, string>) => void;
}

const NOT_REACHED = t`The launch ended before that thread came to the line.`;

export class DebugSession {
  /** The program has come to its end, or the listener has been told why it could not. */
  hasConcluded = false;
  private readonly gdb: Gdb;
  private readonly cpu?: CpuLink;
  private readonly breakpoints: Breakpoints;
  private readonly execution: Execution;
  private readonly variables: Variables;
  private readonly sources = new BuiltSources();
  /** Questions depend on the selected frame, so they take turns. */
  private readonly inTurn = pLimit(1);
  private state: DebugState = { phase: 'running' };
  private inKernel = false;
  /** The latest that was shown, with the line of its fault. */
  private halt: Halt = { reason: 'pause' };

  constructor(
    private readonly connection: Connection,
    private readonly site: Site,
    private readonly listener: DebugListener,
  ) {
    const gdb = (this.gdb = connection.gdb);
    this.cpu = site.device.kind === 'cpu' ? new CpuLink(gdb) : undefined;
    this.breakpoints = new Breakpoints(gdb, site, this.sources, this.cpu, listener.onProblems);
    this.execution = new Execution(gdb, this.breakpoints, this.cpu);
    this.variables = new Variables(gdb);
    // The console can kill the program, or detach from it.
    gdb.notices.on('thread-group-exited', () => this.state.phase === 'paused' && !gdb.isRunning && this.close());
  }

  start(breakpoints: Breakpoint[], runTo?: SourceLine): void {
    this.breakpoints.wanted = breakpoints;
    void this.drive(async () => {
      await configure(this.gdb).catch((error: unknown) => {
        const printed = this.gdb.takePrinted().trim();
        throw printed ? new UserError('debugger-failed', t`The debugger could not start: ${printed}`) : error;
      });
      void this.gdb.closed.then(() => this.close());
      return this.execution.run(await this.scopeFor(runTo), RUN);
    });
  }

  close(problem?: string): void {
    this.hasConcluded ||= problem !== undefined;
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
    return this.resume(async (stop) => {
      const scope = await this.scopeFor(runTo, stop.focus);
      await this.breakpoints.apply(scope);
      const message = this.breakpoints.cursorProblem;
      return message ? { reason: 'step', message, place: this.halt.place } : this.execution.run(scope);
    });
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
    return this.whilePaused(0, async ({ frames: [here], focus }) => {
      if (isDeepStrictEqual(only, focus)) return;
      if (!this.cpu) return focusOnGpu(this.gdb, only).then(() => this.show({ reason: 'step' }));
      await requireStillToRun(this.gdb, only, focus);
      const cursor = here && { ...here, id: CURSOR, enabled: true, condition: '', only };
      void this.drive(() => this.execution.runInLaunch({ cursor, ignoresOthers: true }, NOT_REACHED));
    });
  }

  locals(level: number): Promise<Variable[]> {
    return this.whilePaused(level, async (stop) =>
      this.variables.locals(this.inKernel, await this.unsetTest(stop, level)),
    );
  }

  /** `line` is where the frame's file has the expression. In another function its names mean other variables. */
  evaluate(level: number, expression: string, line?: number): Promise<Variable> {
    return this.whilePaused(level, async (stop) => {
      const frame = stop.frames.find((own) => own.level === level);
      const source = frame && line ? await this.sources.of(frame.file) : undefined;
      const around = line && source?.functionAt(line);
      if (frame && around && around !== source?.functionAt(frame.line))
        return { name: expression, value: '', type: '', failed: true };
      return this.variables.watch(expression, await this.unsetTest(stop, level));
    });
  }

  assign(level: number, expression: string, value: string): Promise<void> {
    return this.whilePaused(level, async () => {
      await this.variables.assign(expression, value);
      await this.show(this.halt);
    });
  }

  children(handle: string, first: number): Promise<Children> {
    return this.whilePaused(undefined, () => this.variables.children(handle, first));
  }

  picture(level: number, pointer: string, layout: RawLayout): Promise<Frame> {
    return this.whilePaused(level, () => readPicture(this.gdb, this.site, this.inKernel, pointer, layout));
  }

  async console(level: number, command: string): Promise<string> {
    const move = moveFor(command);
    if (move) return (move === 'continue' ? this.continue() : this.step(move)).then(() => '');
    return this.whilePaused(level, async () => {
      const stopping = this.gdb.nextStop();
      let hasRun = false;
      stopping.then(() => (hasRun = true), Boolean);
      const printed = await this.gdb.type(command);
      if (hasRun || this.gdb.isRunning) void this.drive(() => this.execution.follow(stopping));
      // It may have changed a value or the focus.
      else if (this.state.phase === 'paused') await this.show(this.halt);
      return printed;
    });
  }

  /** From inside a kernel, the cursor's line is awaited in the same thread. */
  private async scopeFor(runTo?: SourceLine, focus?: CudaThread): Promise<Scope> {
    if (!runTo) return {};
    const isInKernel = focus && (await this.sources.of(runTo.file))?.deviceFunctionAt(runTo.line);
    const cursor = { ...runTo, id: CURSOR, enabled: true, condition: '', only: isInKernel ? focus : undefined };
    return { cursor, ignoresOthers: focus !== undefined };
  }

  private async unsetTest({ frames }: Stop, level: number): Promise<UnsetTest> {
    const frame = frames.find((own) => own.level === level);
    const source = frame && (await this.sources.of(frame.file));
    return (name) => frame !== undefined && source?.isUnset(name, frame.line) === true;
  }

  private whilePaused<Result>(level: number | undefined, work: (stop: Stop) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const { state } = this;
      if (state.phase !== 'paused') throw new UserError('not-paused', t`The program is not paused.`);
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
      this.hasConcluded = true;
      // The program's terminal has gdb for its process, and shows its status.
      await this.gdb.type(`quit ${outcome.status}`);
    } catch (error) {
      this.close(error instanceof UserError && error.code === ENDED ? undefined : (error as Error).message);
    }
  }

  private async show(halt: Halt): Promise<void> {
    const { reason, message, place } = (this.halt = halt);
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
