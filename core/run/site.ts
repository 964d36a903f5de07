/** Where a built program runs. Tools that watch a run use only this, so they work on any device. */
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Device, Watcher, RunCommand } from '../../protocol/build';
import type { QueueListener } from '../../protocol/remote';
import { makeScratchFolder } from '../scratch';
import { findProgram, outsideProject, searchPath } from '../toolchain/environment';
import { findToolchain } from '../toolchain/toolchain';
import { checkWorkingDirectory } from './exit';

export interface Site {
  device: Device;
  /** Empty, private and on the program's machine. It lasts until `close`. */
  folder: string;
  /** A program of the toolkit or on the path, as the program's machine names it. */
  findTool(name: string): Promise<string | undefined>;
  /** What to start here so that `command` runs there. `terminal` says whether it will be started in one. */
  launch(command: RunCommand, options: { terminal: boolean }): Promise<RunCommand>;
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

/** `onQueue` hears of the Slurm job, if the run needs one. */
export async function openSite({ run, device }: Runnable, onQueue?: QueueListener): Promise<Site> {
  if (run.remote) return (await import('../devices/remote/site')).openRemoteSite({ run, device }, run.remote, onQueue);
  checkWorkingDirectory(run);
  const folder = await makeScratchFolder();
  return {
    device,
    folder,
    async findTool(name) {
      const { toolkit, environment } = await findToolchain(run.workingDirectory);
      const own = toolkit ? ['bin', 'compute-sanitizer'].map((part) => path.join(toolkit.root, part)) : [];
      return findProgram([name], [...own, ...searchPath(environment)].filter(outsideProject(run.workingDirectory)));
    },
    launch: (command) => Promise.resolve(command),
    collect: () => Promise.resolve(folder),
    localPath: (file) => file,
    sitePath: (file) => file,
    close: () => rm(folder, { recursive: true, force: true }),
  };
}
