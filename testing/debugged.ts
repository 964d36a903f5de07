/** A program under the debugger, with pipes in place of a terminal. */
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { build } from '../core/build/build';
import { connect, debuggerCommand } from '../core/debug/launch';
import { DebugSession } from '../core/debug/session';
import { installedPath } from '../core/paths';
import { openSite, type Site } from '../core/run/site';
import type { Toolchain } from '../core/toolchain/toolchain';
import type { Breakpoint, DebugState, Stop } from '../protocol/debug';

export type BreakpointAt = Pick<Breakpoint, 'file' | 'line'> & Partial<Breakpoint>;

export const numbered = (breakpoints: BreakpointAt[]): Breakpoint[] =>
  breakpoints.map((own, id) => ({ id, enabled: true, condition: '', ...own }));

/** A program in `fixtures/debug`, whose lines go by the comments that end them. */
export class MarkedSource {
  readonly file: string;
  private readonly lines: string[];

  constructor(name: string) {
    this.file = installedPath('fixtures', 'debug', name);
    this.lines = readFileSync(this.file, 'utf8').split('\n');
  }

  readonly at = (mark: string, more: Partial<BreakpointAt> = {}): BreakpointAt => ({
    file: this.file,
    line: this.lines.findIndex((text) => text.endsWith(`// ${mark}`)) + 1,
    ...more,
  });

  readonly markOf = ({ frames }: Stop) => this.lines[(frames[0]?.line ?? 0) - 1]?.replace(/.*\/\/ /, '');
}

export class Debugged {
  readonly session: DebugSession;
  readonly status: Promise<unknown>;
  output = '';
  problems: Record<number, string> = {};
  private readonly events = new EventEmitter();
  private top = 0;

  private constructor(
    readonly child: ChildProcessWithoutNullStreams,
    private readonly site: Site,
    connection: Awaited<ReturnType<typeof connect>>,
  ) {
    child.stdout.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    this.status = once(child, 'close').then(([status]) => status as unknown);
    this.session = new DebugSession(connection, site, {
      onState: (state) => state.phase !== 'running' && this.events.emit('halt', state),
      onProblems: (problems) => (this.problems = problems),
    });
  }

  /** Builds, and leaves `session.start` to the caller. */
  static async open(target: string, device: string, args: string[] = [], toolchain?: Toolchain): Promise<Debugged> {
    const result = await build({ target, device, toolchain, configuration: 'Debug', watcher: 'debug' });
    if (!result.run || !result.device) throw new Error(JSON.stringify(result.diagnostics));
    const run = { ...result.run, args };
    const site = await openSite({ ...result, run, device: result.device });
    const command = await site.launch(await debuggerCommand(run, site));
    const env = { ...process.env, ...command.environment };
    const child = spawn(command.program, command.args, { cwd: command.workingDirectory, env });
    return new Debugged(child, site, await connect(site, run.workingDirectory));
  }

  /** The state in which the action leaves the program. */
  async after(action: (session: DebugSession) => unknown): Promise<DebugState> {
    const halting = once(this.events, 'halt');
    await action(this.session);
    return (await halting)[0] as DebugState;
  }

  async stopAfter(action: (session: DebugSession) => unknown): Promise<Stop> {
    const state = await this.after(action);
    if (state.phase !== 'paused') throw new Error(`Expected a stop: ${JSON.stringify(state)} ${this.output}`);
    this.top = state.stop.frames[0]?.level ?? 0;
    return state.stop;
  }

  start(...breakpoints: BreakpointAt[]): Promise<Stop> {
    return this.stopAfter((session) => session.start(numbered(breakpoints)));
  }

  async valueOf(expression: string): Promise<string> {
    return (await this.session.evaluate(this.top, expression)).value;
  }

  async close(): Promise<void> {
    this.session.close();
    await this.status;
    await this.site.close();
  }
}
