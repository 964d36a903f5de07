/** A run on a host: in the host's copy of the project's folder, and on a cluster inside one Slurm job. */
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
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
import type { Agent } from './agent';
import { connect } from './connection';
import { PathMap } from './path-map';
import { listFiles } from './remote-files';
import { RunFolder } from './run-folder';
import { runOn } from './run-on';
import { startJob, type Job } from './slurm';
import { serveStandIn, type Attachment, type RemoteWork } from './stand-in';
import { download } from './written-files';

/** When Slurm ends a job, the program hears of it a moment before srun says why. */
const JOB_ENDING_MS = 2000;

/** An address on the agent's machine that leads to one here. */
function forwardSocket(agent: Agent, address: string): Promise<string> {
  return agent.listen((far) => {
    const near = connectTo(address).on('error', () => far.destroy());
    far.pipe(near).pipe(far);
  });
}

export async function openRemoteSite(
  { run, device }: Runnable,
  remote: RemoteRun,
  onQueue?: QueueListener,
): Promise<Site> {
  const connection = await connect(remote.host);
  const { agent: login } = connection;
  // Not in /tmp, which a cluster's nodes do not share.
  const folder = `${connection.folder}/runs/${randomUUID()}`;
  const [files, collected] = await Promise.all([
    RunFolder.open(connection, run, remote),
    mkdtemp(path.join(tmpdir(), 'warpbench-run-')),
  ]);
  const made = Promise.all([login.call('folder', folder), login.call('temporary', folder)]);
  made.catch(() => {});
  const map = new PathMap(remote.paths);
  const [listeners, serving]: [PrivateSocket[], Promise<void>[]] = [[], []];
  const closing = new AbortController();
  let job: Promise<Job> | undefined;

  /** Everything launched shares one job, so that a debugger and its program are on one node. */
  async function agentFor({ signal, say }: Attachment): Promise<Agent> {
    if (!remote.srun) return login;
    const narrate = narrateQueue(say);
    job ??= startJob(connection, remote.srun, {
      signal: AbortSignal.any([signal, closing.signal]),
      onQueue(state) {
        onQueue?.(state);
        narrate(state);
      },
    });
    return (await job).agent;
  }

  const workOf = ({ program, args, workingDirectory, environment }: RunCommand): RemoteWork => ({
    toLocal: (text) => map.toLocal(text),
    onFailure: (message) => (site.failure ??= message),
    async start(attachment) {
      const filled = Promise.all([files.fill(attachment), made]);
      // A job would hold its GPU while the files are sent.
      if (remote.srun) await filled;
      const [agent, address] = [await agentFor(attachment), environment[FRAMES_VARIABLE]];
      const [socket] = await Promise.all([address && forwardSocket(agent, address), filled]);
      const frames = socket && { [FRAMES_VARIABLE]: socket };
      const terminal = attachment.terminal.marks.includes('t') && { TERM: process.env.TERM ?? 'xterm-256color' };
      const command = {
        program: map.toRemote(program),
        args: args.map((argument) => map.toRemote(argument)),
        workingDirectory: map.toRemote(workingDirectory),
        environment: { ...terminal, ...map.variablesToRemote(environment), ...frames },
      };
      return agent.spawn(command, attachment.terminal);
    },
    async finish(attachment, { signal }) {
      const mayBeSlurms = job && signal === 'SIGTERM' && !attachment.signal.aborted;
      const ending =
        mayBeSlurms && (await Promise.race([job?.then(({ agent }) => agent.ended), setTimeout(JOB_ENDING_MS)]));
      await files.bringBack(attachment);
      if (ending) throw ending;
    },
  });

  const site: Site = {
    device,
    folder,
    async findTool(name) {
      const script =
        'name=$1; shift; for folder; do [ -x "$folder/$name" ] && exec echo "$folder/$name"; done; command -v "$name"';
      const { ok, log } = await runOn(login, {
        program: '/bin/sh',
        args: ['-c', script, 'sh', name, ...remote.toolFolders],
      });
      return ok ? log.trim() : undefined;
    },
    async launch(command) {
      const listener = await listenPrivately((socket) => {
        const served = serveStandIn(socket, workOf(command));
        serving.push(served);
        return served;
      });
      listeners.push(listener);
      return {
        program: process.execPath,
        args: [installedPath('dist', 'cli.cjs'), ATTACH_COMMAND, listener.address],
        workingDirectory: collected,
        environment: { ELECTRON_RUN_AS_NODE: '1' },
      };
    },
    async collect() {
      const written = await listFiles(login, folder);
      await Promise.all(
        [...written.keys()].map((file) => download(login, file, path.join(collected, file.slice(folder.length)))),
      );
      return collected;
    },
    localPath: (file) => (file.startsWith(map.paths.mirror) ? path.normalize(map.toLocal(file)) : file),
    sitePath: (file) => map.toRemote(file),
    async close() {
      closing.abort();
      await Promise.all(listeners.map((listener) => listener.close()));
      await Promise.all(serving);
      await job?.then((started) => started.close()).catch(() => {});
      login.discard(folder);
      await rm(collected, { recursive: true, force: true });
    },
  };
  return site;
}
