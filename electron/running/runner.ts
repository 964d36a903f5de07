import type { Inspector } from '../../core/run/site';
import type { BuildEvent, BuildResult } from '../../protocol/build';
import type { Selection } from '../../protocol/project';
import type { ProjectContext } from '../project-context';
import type { WindowHost } from '../window-host';
import type { Workspace } from '../workspace';
import { runBuildProcess } from './build-process';
import { ProgramRun } from './program-run';
import type { Terminals } from './terminals';

export interface Watch<Report> {
  inspector: Inspector<Report>;
  onReport: (report: Report) => void;
}

/** What the handlers of a tool that runs programs work with. */
export interface RunContext {
  workspace: Workspace;
  projects: ProjectContext;
  terminals: Terminals;
  runner: Runner;
  host: WindowHost;
}

/** A window has one build or program under way at a time. Starting another ends it. */
export class Runner {
  program?: ProgramRun;
  private current = new AbortController();

  constructor(
    private readonly workspace: Workspace,
    private readonly projects: ProjectContext,
    private readonly terminals: Terminals,
  ) {
    workspace.own(() => this.stop());
  }

  stop(): void {
    this.current.abort();
  }

  /** `words` are a command and its options. Null if cancelled. The signal ends whatever is started from the result. */
  async build(
    { configuration, device, activeFile }: Selection,
    words: string[],
  ): Promise<{ result: BuildResult; signal: AbortSignal } | null> {
    const { workspace, projects, terminals } = this;
    workspace.requireTrust();
    this.stop();
    this.current = new AbortController();
    const { signal } = this.current;
    const result = await runBuildProcess({
      terminals,
      folder: await projects.folderFor(activeFile),
      words: [
        ...words,
        `--config=${configuration}`,
        `--device=${device}`,
        ...(activeFile ? [`--prefer=${activeFile}`] : []),
      ],
      signal,
      onEvent: (event: BuildEvent) => workspace.send('build.event', event),
    });
    if (!result || signal.aborted) return null;
    projects.allowFilesOf(result);
    return { result, signal };
  }

  /** Resolves once the program has started, or the build has failed. */
  async run<Report>(selection: Selection, watch?: Watch<Report>): Promise<BuildResult | null> {
    const watcher = watch?.inspector.build?.watcher;
    const built = await this.build(selection, ['build', '--to-run', ...(watcher ? [`--watcher=${watcher}`] : [])]);
    if (!built) return null;
    const { run, device } = built.result;
    if (run && device) {
      this.program = new ProgramRun(this.workspace, this.terminals, built.signal);
      await this.program.start({ run, device }, watch);
    }
    return built.result;
  }
}
