import type { Finding } from '../../core/diagnostics/explain-log';
import { OutputWatcher } from '../../core/diagnostics/output-watcher';
import { serveFrames, type FrameServer } from '../../core/frames/frame-server';
import { describeSignal, statusOfSignal } from '../../core/run/exit';
import { openSite, type Runnable, type Site } from '../../core/run/site';
import { inheritedEnvironment } from '../../core/toolchain/environment';
import type { Frame } from '../../protocol/frame';
import { t } from '../../protocol/i18n';
import type { ProgramInput, RunEvents } from '../../protocol/running';
import { describeFailure } from '../failure';
import type { Workspace } from '../workspace';
import type { Ending } from './pty-process';
import type { Watch } from './runner';
import type { Terminals } from './terminals';

function describeEnding({ status, signal, stopped }: Ending, { failure }: Site): RunEvents['run.ended'] {
  if (stopped || signal === 'SIGINT') return { summary: t`The program was stopped.`, failed: false };
  if (failure) return { summary: t`The program did not get to its end.`, failed: true };
  if (signal) return { summary: describeSignal(signal), failed: true };
  return status === 0
    ? { summary: t`The program finished.`, failed: false }
    : { summary: t`The program exited with status ${status}.`, failed: true };
}

/** The cause in yellow and the fix in green. */
const formatFinding = ({ message, fix }: Finding) => `\r\n\x1b[33m${message}\r\n\x1b[32m${fix}\x1b[0m\r\n`;

/** The user's program: its terminal, and its frames on their way to the viewer. */
export class ProgramRun {
  private server?: FrameServer;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly terminals: Terminals,
    private readonly signal: AbortSignal,
  ) {}

  async start<Report>(runnable: Runnable, watch?: Watch<Report>): Promise<void> {
    const site = await openSite(runnable, (state) => this.workspace.send('remote.queue', state));
    await this.startAt(site, runnable, watch).catch(async (error: unknown) => {
      await Promise.all([site.close(), this.server?.close()]);
      throw error;
    });
  }

  private async startAt<Report>(site: Site, { run, device }: Runnable, watch?: Watch<Report>): Promise<void> {
    const { workspace, terminals, signal } = this;
    const watched = (await watch?.inspector.command(run, site)) ?? run;
    const onError = (error: unknown) => signal.aborted || workspace.warn(describeFailure(error).message);
    const server = await serveFrames((frame) => this.show(frame), onError, { reusesMemory: true });
    this.server = server;
    const command = await site.launch(watched, server.address);
    if (signal.aborted || !workspace.trusted) {
      await Promise.all([site.close(), server.close()]);
      return;
    }
    const environment = { ...inheritedEnvironment(), ...command.environment };
    const watcher = new OutputWatcher();
    const child = terminals.start('program', { ...command, environment }, (text) => watcher.add(text));
    workspace.send('run.started', { device });
    signal.addEventListener('abort', () => {
      void child.stop();
      for (const release of this.waiting.splice(0)) release();
    });
    void child.ended.then(async (ending) => {
      await server.close();
      if (watch && terminals.get('program') === child) {
        const status = ending.stopped ? null : ending.signal ? statusOfSignal(ending.signal) : ending.status;
        await watch.inspector
          .read(site, status)
          .then(watch.onReport, (error: unknown) => workspace.warn(describeFailure(error).message));
      }
      await site.close();
      if (terminals.get('program') !== child) return;
      const ended = describeEnding(ending, site);
      const advice = watcher.findings().map(formatFinding).join('');
      terminals.print('program', `\x1b[0m${advice}\r\n\x1b[${ended.failed ? 31 : 2}m${ended.summary}\x1b[0m\x1b[?25l`);
      workspace.send('run.ended', ended);
    });
  }

  frameShown(): void {
    this.waiting.shift()?.();
  }

  send(input: ProgramInput): void {
    this.server?.send(input);
  }

  private async show(frame: Frame) {
    if (!this.signal.aborted) {
      this.workspace.send('run.frame', frame);
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    return { hasWindow: true, stop: this.signal.aborted };
  }
}
