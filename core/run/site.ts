/** Where a built program runs. Tools that watch a run use only this, so they work on any device. */
import type { Device, Watcher, RunCommand } from '../../protocol/build';
import { FRAMES_VARIABLE } from '../../protocol/frame';
import type { QueueListener } from '../../protocol/remote';
import { scratchOnDemand } from '../scratch';
import { findProgram, outsideProject, searchPath } from '../toolchain/environment';
import { findToolchain } from '../toolchain/toolchain';
import { programFoldersOf } from '../toolchain/toolkit';
import { checkWorkingDirectory } from './exit';

export interface Launch extends RunCommand {
  /** Set if the command only attaches to this socket, which the caller may do itself. */
  standIn?: string;
}

export interface Site {
  device: Device;
  /** Empty, private and on the program's machine. It is made when first asked for, and lasts until `close`. */
  readonly folder: string;
  /** A program of the toolkit or on the path, as the program's machine names it. */
  findTool(name: string): Promise<string | undefined>;
  /** What to start here so that `command` runs there. Its frames go to the socket `frames`. */
  launch(command: RunCommand, frames?: string): Promise<Launch>;
  /** A folder on this machine with what `folder` holds now. */
  collect(): Promise<string>;
  /** A source file's path here, from the one that the program or a tool gives. */
  localPath(file: string): string;
  /** The other way round. */
  sitePath(file: string): string;
  close(): Promise<void>;
  /** Set if a command ended for a cause that was not its own, such as a lost connection. The user has been told. */
  failure?: string;
}

export interface Runnable {
  run: RunCommand;
  device: Device;
}

/** Watches a run: the tracer, a sanitizer or the profiler. */
export interface Inspector<Report> {
  /** Options for the build that it needs. */
  build?: { watcher: Watcher };
  /** The command that runs the program under watch, and writes what it sees in `site.folder`. */
  command(run: RunCommand, site: Site): RunCommand | Promise<RunCommand>;
  /** Called once that command has ended. The status is null if the user stopped it. */
  read(site: Site, status: number | null): Promise<Report>;
}

const withFrames = (command: RunCommand, frames?: string): RunCommand =>
  frames ? { ...command, environment: { ...command.environment, [FRAMES_VARIABLE]: frames } } : command;

/** `onQueue` hears of the Slurm job, if the run needs one. */
export async function openSite({ run, device }: Runnable, onQueue?: QueueListener): Promise<Site> {
  if (run.remote) return (await import('../devices/remote/site')).openRemoteSite({ run, device }, run.remote, onQueue);
  checkWorkingDirectory(run);
  const scratch = scratchOnDemand();
  return {
    device,
    get folder() {
      return scratch.get();
    },
    async findTool(name) {
      const { toolkit, environment } = await findToolchain(run.workingDirectory);
      const folders = [...programFoldersOf(toolkit), ...searchPath(environment)];
      return findProgram([name], folders.filter(outsideProject(run.workingDirectory)));
    },
    launch: (command, frames) => Promise.resolve(withFrames(command, frames)),
    collect: () => Promise.resolve(scratch.get()),
    localPath: (file) => file,
    sitePath: (file) => file,
    close: scratch.remove,
  };
}
