import { tieProcess } from '../../core/process/orphans';
import type { TerminalName } from '../../protocol/terminal';
import type { Workspace } from '../workspace';
import { PtyProcess, type PtyCommand, type Size } from './pty-process';

const RESET = '\x1bc';

/** The window's terminals, each with at most one process. None outlives the workspace or its trust. */
export class Terminals {
  private readonly processes = new Map<TerminalName, PtyProcess>();
  private readonly sizes = new Map<TerminalName, Size>();

  constructor(private readonly workspace: Workspace) {
    const stopAll = () => Promise.all([...this.processes.values()].map((process) => process.stop()));
    workspace.own(stopAll);
    workspace.trustChanged.subscribe((trusted) => void (trusted || stopAll()));
  }

  /** Clears the terminal. A process that still has it is ended, and not heard from again. */
  start(name: TerminalName, command: PtyCommand, onOutput?: (text: string) => void): PtyProcess {
    this.workspace.requireTrust();
    this.workspace.signal.throwIfAborted();
    void this.processes.get(name)?.stop();
    this.print(name, RESET);
    const process: PtyProcess = new PtyProcess(command, this.sizes.get(name) ?? { columns: 120, rows: 24 }, (text) => {
      onOutput?.(text);
      if (this.processes.get(name) === process) this.print(name, text);
    });
    // If the app is killed its terminals hang up, which a build and a shell heed and a program may not.
    if (name === 'program') void process.ended.then(tieProcess(process.pid));
    this.processes.set(name, process);
    return process;
  }

  get(name: TerminalName): PtyProcess | undefined {
    return this.processes.get(name);
  }

  print(name: TerminalName, text: string): void {
    this.workspace.send('terminal.output', { name, text });
  }

  resize(name: TerminalName, size: Size): void {
    this.sizes.set(name, size);
    this.processes.get(name)?.resize(size);
  }
}
