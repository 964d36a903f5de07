/** Runs a plan's steps on a host. The plan, the records of what is up to date and the reading of logs all stay here. */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from '../../../protocol/build';
import { FileStamps } from '../../build/file-stamps';
import type { PreparedBuild } from '../../build/prepare';
import type { Step, Task, Unit } from '../../build/step';
import { writeWorkFiles } from '../../build/work-folder';
import { stampOf, type FileStamp } from '../../fingerprint';
import { installedPath } from '../../paths';
import type { ToolResult } from '../../process/run-tool';
import { writeAtomically } from '../../text/text-file';
import type { RemoteMachine } from '../../toolchain/toolchain';
import { filesReadBy, remotePathsOf } from './build-files';
import { connect, type Connection } from './connection';
import { send } from './mirror';
import { PathMap } from './path-map';
import { makeFolders, makeLinks, readBytes, remove, stampsOf, upload } from './remote-files';
import { runOn, type RemoteToolOptions } from './run-on';
import { failureOn, fullDiskLine } from './shell';

/** The host's files as they were when last asked about, by their names here. */
class RemoteStamps extends FileStamps {
  readonly known = new Map<string, FileStamp | undefined>();

  protected override look(file: string): FileStamp | undefined {
    // Tasks run here, so the program that they are part of is this machine's.
    return file === installedPath('dist', 'cli.cjs') ? stampOf(file) : this.known.get(file);
  }
}

export class RemoteBuilder {
  readonly stamps: RemoteStamps;
  readonly map: PathMap;
  readonly cores: number;

  private constructor(
    readonly connection: Connection,
    private readonly build: PreparedBuild,
    remote: RemoteMachine,
    private readonly signal?: AbortSignal,
  ) {
    this.stamps = new RemoteStamps(build.workDir);
    this.map = new PathMap(remotePathsOf(build, remote));
    this.cores = remote.cores;
  }

  static async open(build: PreparedBuild, remote: RemoteMachine, signal?: AbortSignal): Promise<RemoteBuilder> {
    return new RemoteBuilder(await connect(remote.name, signal), build, remote, signal);
  }

  /** Gives the host the work folder's files and all else that the steps read, and then looks at `judged`. */
  async send(steps: Step[], judged: string[]): Promise<void> {
    const { connection, map, build, signal } = this;
    const { workDir, workFiles, context } = build;
    const stepFiles = Object.assign({}, ...steps.map(({ files }) => files)) as Record<string, string>;
    writeWorkFiles(workDir, { texts: stepFiles, links: {} });
    const texts = Object.entries({ ...workFiles.texts, ...stepFiles }).map(([name, text]) => [
      path.resolve(workDir, name),
      name.endsWith('.rsp') ? map.toRemote(text) : map.sourceToRemote(text),
    ]);
    const files = await filesReadBy(steps, build, (file) => map.isLocal(file));
    const links = Object.entries(workFiles.links).map(([name, target]): [string, string] => [
      this.remote(name),
      map.toRemote(target),
    ]);
    // An include of "../other.h" needs the folder that it starts from, though nothing in that is read.
    const temporary = path.join(workDir, 'temporary');
    const folders = [temporary, ...context.units.flatMap(({ settings }) => settings.includeDirs)].filter((folder) =>
      map.isLocal(folder),
    );
    await Promise.all([
      // What the tools of a stopped build left.
      remove(connection.shell, [this.remote(temporary)]),
      makeLinks(connection.shell, links),
      makeFolders(
        connection.shell,
        [...new Set(folders)].map((folder) => this.remote(folder)),
      ),
      send(connection, map, { files, texts: Object.fromEntries(texts) as Record<string, string>, signal }, () =>
        this.look(judged),
      ),
    ]);
  }

  /** For NVRTC, which is handed the staged texts and reads only the rest from files. */
  async sendHeaders({ reached, alsoFound = [], source }: Unit): Promise<void> {
    const files = [...reached, ...alsoFound].filter((file) => file !== source);
    if (files.length > 0) await send(this.connection, this.map, { files, signal: this.signal });
  }

  /** Brings `stamps` up to date for these files. */
  async look(files: string[]): Promise<void> {
    const names = [...new Set(files)].map((file) => this.stamps.resolve(file));
    const stamps = await stampsOf(
      this.connection.shell,
      names.map((file) => this.map.toRemote(file)),
    );
    names.forEach((file, index) => this.stamps.known.set(file, stamps[index]));
  }

  /** The shell takes requests in order, so the step's first command need not wait for this. */
  async clear({ output, alsoMakes = [] }: Step): Promise<void> {
    const { shell } = this.connection;
    await Promise.all([
      remove(
        shell,
        [output, ...alsoMakes].map((file) => this.remote(file)),
      ),
      makeFolders(shell, [path.posix.dirname(this.remote(output))]),
    ]);
  }

  async runTool({ program, args }: Command, options: RemoteToolOptions = {}): Promise<ToolResult> {
    const { map, signal } = this;
    const command = { program: map.toRemote(program), args: args.map((argument) => map.toRemote(argument)) };
    const own = {
      workingDirectory: this.remote(this.build.workDir),
      environment: { TMPDIR: this.remote('temporary') },
    };
    const { ok, log } = await runOn(this.connection.shell, command, { ...own, signal, ...options });
    // With our paths in it, the message would blame this machine's disk.
    if (!ok && fullDiskLine(log)) throw failureOn(this.connection.shell.host, log);
    return { ok, log: map.toLocal(log) };
  }

  /** One of the project's own commands, in the host's copy of its folder. */
  runLine(line: string, variables: Record<string, string>, onOutput: (text: string) => void): Promise<ToolResult> {
    const workingDirectory = this.remote(this.build.project.folder);
    const environment = this.map.variablesToRemote(variables);
    return runOn(
      this.connection.shell,
      { program: '/bin/sh', args: ['-c', line] },
      { workingDirectory, environment, onOutput, signal: this.signal },
    );
  }

  /** A task runs here, on what the commands before it have written, and the command after it reads what it writes. */
  async runTask(task: Task, actions: Step['actions']): Promise<ToolResult> {
    const argumentsOf = (action?: Command | Task) => (action && 'args' in action ? action.args : []);
    const position = actions.indexOf(task);
    const written = actions
      .slice(
        0,
        actions.findIndex((action) => 'run' in action),
      )
      .map(argumentsOf);
    await Promise.all(written.map((args) => this.fetchText(args[args.lastIndexOf('-o') + 1] ?? '')));
    const named = argumentsOf(actions[position + 1]).map((name) => this.stamps.resolve(name));
    const before = named.map((file) => stampOf(file)?.stamp);
    const result = await task.run(this.build.workDir);
    for (const file of named.filter((one, index) => stampOf(one) && stampOf(one)?.stamp !== before[index])) {
      const text = this.map.sourceToRemote(await readFile(file, 'utf8'));
      await (
        await upload(this.connection.shell, [{ remote: this.remote(file), content: Buffer.from(text) }])
      ).done;
    }
    return result;
  }

  /** After a step has succeeded: what the records and later plans read. `likely` saves a round trip if it is right. */
  async collect({ dependencies, alsoMakes = [] }: Step, likely: string[], needed: () => string[]): Promise<void> {
    const [stamps] = await Promise.all([
      stampsOf(
        this.connection.shell,
        alsoMakes.map((file) => this.remote(file)),
      ),
      dependencies && this.fetchText(dependencies.file),
      this.look(likely),
    ]);
    const seen = new Set(likely);
    await this.look(needed().filter((file) => !seen.has(file)));
    await Promise.all(alsoMakes.filter((_, index) => stamps[index]).map((file) => this.fetch(file)));
  }

  /** To the same name here. */
  async fetch(file: string): Promise<void> {
    await writeAtomically(this.stamps.resolve(file), await readBytes(this.connection.shell, this.remote(file)));
  }

  /** The host's path for a file, which may be relative to the work folder. */
  remote(file: string): string {
    return this.map.toRemote(this.stamps.resolve(file));
  }

  private async fetchText(file: string): Promise<void> {
    const [local, bytes] = [this.stamps.resolve(file), await readBytes(this.connection.shell, this.remote(file))];
    await mkdir(path.dirname(local), { recursive: true });
    await writeFile(local, this.map.toLocal(bytes.toString()));
  }
}
