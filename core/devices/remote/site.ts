/** A run on a host: in the host's copy of the project's folder, and on a cluster inside one Slurm job. */
import { randomUUID } from 'node:crypto';
import { connect as connectTo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ATTACH_COMMAND, type RemoteRun, type RunCommand } from '../../../protocol/build';
import { FRAMES_VARIABLE } from '../../../protocol/frame';
import { narrateQueue, type QueueListener } from '../../../protocol/remote';
import { installedPath } from '../../paths';
import { listenPrivately, type PrivateSocket } from '../../process/private-socket';
import type { Runnable, Site } from '../../run/site';
import { scratchOnDemand } from '../../scratch';
import type { Shell } from './shell';
import { connect } from './connection';
import { PathMap } from './path-map';
import { openRelay, type Relay } from './relay';
import { download, listFiles, makeFolders } from './remote-files';
import { RunFolder } from './run-folder';
import { runOn, spawnOn, type RemoteProcess } from './run-on';
import { startJob, type Job } from './slurm';
import { serveStandIn, type Attachment, type RemoteWork } from './stand-in';

/** When Slurm ends a job, the program hears of it a moment before srun says why. */
const JOB_ENDING_MS = 2000;

/** Leads the named pipes that `warpbench/channel.h` opens to a socket here, until the program has ended. */
function forwardFrames(relay: Relay, address: string, { ended }: RemoteProcess): void {
  const near = connectTo(address).on('error', () => {});
  relay.output.pipe(near.on('close', () => relay.input.end())).pipe(relay.input);
  const stop = () => {
    relay.output.unpipe(near);
    near.end();
    relay.close();
  };
  ended.then(stop, stop);
}

export async function openRemoteSite(
  { run, device }: Runnable,
  remote: RemoteRun,
  onQueue?: QueueListener,
): Promise<Site> {
  const connection = await connect(remote.host);
  const { shell: login } = connection;
  // Not in /tmp, which a cluster's nodes do not share.
  const folder = `${connection.folder}/runs/${randomUUID()}`;
  const [files, collected] = [await RunFolder.open(connection, run, remote), scratchOnDemand()];
  let made: Promise<unknown> | undefined;
  const map = new PathMap(remote.paths);
  const [listeners, serving]: [PrivateSocket[], Promise<void>[]] = [[], []];
  const closing = new AbortController();
  const relays: Relay[] = [];
  const relayOn = (shell: Shell, purpose?: 'frames') => relays[relays.push(openRelay(shell, purpose)) - 1] as Relay;
  let job: Promise<Job> | undefined;

  /** Everything launched shares one job, so that a debugger and its program are on one node. */
  async function shellFor({ signal, say }: Attachment): Promise<Shell> {
    if (!remote.srun) return login;
    const narrate = narrateQueue(say);
    job ??= startJob(connection, remote.srun, {
      signal: AbortSignal.any([signal, closing.signal]),
      onQueue(state) {
        onQueue?.(state);
        narrate(state);
      },
    });
    return (await job).shell;
  }

  const workOf = (
    { program, args, workingDirectory, environment }: RunCommand,
    address?: string,
    relay?: Relay,
  ): RemoteWork => ({
    toLocal: (text) => map.toLocal(text),
    onFailure: (message) => (site.failure ??= message),
    async start(attachment) {
      const filled = Promise.all([files.fill(attachment), made]);
      // A job would hold its GPU while the files are sent.
      if (remote.srun) await filled;
      const shell = await shellFor(attachment);
      const pipes = address ? relayOn(shell, 'frames') : undefined;
      if (pipes) shell.tell(`mkfifo ${pipes.name}.in ${pipes.name}.out`);
      const frames = pipes && { [FRAMES_VARIABLE]: `${shell.session}/${pipes.name}.out` };
      await filled;
      const terminal = attachment.terminal.marks.includes('t') && { TERM: process.env.TERM ?? 'xterm-256color' };
      const command = {
        program: map.toRemote(program),
        args: args.map((argument) => map.toRemote(argument)),
        workingDirectory: map.toRemote(workingDirectory),
        environment: { ...terminal, ...map.variablesToRemote(environment), ...frames },
      };
      const child = spawnOn(shell, command, { terminal: attachment.terminal, relay });
      if (pipes && address) forwardFrames(pipes, address, child);
      return child;
    },
    async finish(attachment, { signal }) {
      const mayBeSlurms = job && signal === 'SIGTERM' && !attachment.signal.aborted;
      const ending =
        mayBeSlurms && (await Promise.race([job?.then(({ shell }) => shell.ended), setTimeout(JOB_ENDING_MS)]));
      // What a stopped program has written still comes back, but a stop from now on ends the wait for it.
      await files.bringBack(attachment, attachment.signal.aborted ? undefined : attachment.signal);
      if (ending) throw ending;
    },
  });

  const site: Site = {
    device,
    get folder() {
      (made ??= Promise.all([makeFolders(login, [folder]), login.markTemporary(folder)])).catch(() => {});
      return folder;
    },
    async findTool(name) {
      const script =
        'name=$1; shift; for folder; do [ -x "$folder/$name" ] && exec echo "$folder/$name"; done; command -v "$name"';
      const { ok, log } = await runOn(login, {
        program: '/bin/sh',
        args: ['-c', script, 'sh', name, ...remote.toolFolders],
      });
      return ok ? log.trim() : undefined;
    },
    async launch(command, frames) {
      // Its channel opens while the stand-in starts.
      const work = workOf(command, frames, remote.srun ? undefined : relayOn(login));
      const listener = await listenPrivately((socket) => {
        const served = serveStandIn(socket, work);
        serving.push(served);
        return served;
      });
      listeners.push(listener);
      return {
        program: process.execPath,
        args: [installedPath('dist', 'cli.cjs'), ATTACH_COMMAND, listener.address],
        workingDirectory: tmpdir(),
        environment: { ELECTRON_RUN_AS_NODE: '1' },
        standIn: listener.address,
      };
    },
    async collect() {
      const written = await listFiles(login, folder);
      await Promise.all(
        [...written].map(([file, { bytes }]) =>
          download(login, file, bytes, path.join(collected.get(), file.slice(folder.length))),
        ),
      );
      return collected.get();
    },
    localPath: (file) => (file.startsWith(map.paths.mirror) ? path.normalize(map.toLocal(file)) : file),
    sitePath: (file) => map.toRemote(file),
    async close() {
      closing.abort();
      await Promise.all(listeners.map((listener) => listener.close()));
      await Promise.all(serving);
      for (const relay of relays) relay.close();
      await job?.then((started) => started.close()).catch(() => {});
      if (made) login.discard(folder);
      await collected.remove();
    },
  };
  return site;
}
