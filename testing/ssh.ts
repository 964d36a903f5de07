/**
 * A real sshd on loopback, with its own keys, config and user. It runs in a mount namespace where this machine's
 * temporary folder (projects, the cache), the installation, Node and Python are all hidden, so nothing can lean on them.
 */
import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { disconnect } from '../core/devices/remote/ssh';
import { installedPath } from '../core/paths';
import { quoteForShell } from '../core/process/quoting';

/** Where `ssh-servers.sh` unpacks them. */
export const SERVERS = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'),
  'warpbench-ci',
  'servers',
);
const LIBRARIES = `${SERVERS}/usr/lib/${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
export const SERVER_ENVIRONMENT = { LD_LIBRARY_PATH: `${LIBRARIES}:${LIBRARIES}/slurm-wlm` };

const canIsolate = spawnSync('unshare', ['--map-root-user', '--mount', '--net', 'true']).status === 0;
export const hasSshd = process.env.CI === 'true' || (fs.existsSync(`${SERVERS}/complete`) && canIsolate);

/** The far side sees the machine's folder as /mnt. */
const FAR_HOME = '/mnt/home';
export const SMALL_DISK_BYTES = 24 << 20;
export const AS_USER = 'unshare --map-user=1000 --map-group=1000';
export const SSHD = `${SERVERS}/usr/sbin/sshd -e -f /mnt/sshd_config`;

/** For `startCli`: gives the command a terminal. */
export const inTerminal = (words: string[]) => ['script', '-qfec', words.map(quoteForShell).join(' '), '/dev/null'];

/** The wait may include a first build, with the CPU runtime, on a busy machine. */
export async function until(isDone: () => unknown, describe: () => string): Promise<void> {
  for (let tries = 0; !(await isDone()); tries++) {
    if (tries === 2000) throw new Error(describe());
    await setTimeout(50);
  }
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export class FarMachine {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'warpbench-far-')));
  /** Warpbench's settings folder, for WARPBENCH_CONFIG. */
  readonly config = this.path('config');
  readonly sshConfig = this.path('ssh_config');
  log = '';
  /** Added to the connections to `box` that are made from now on. */
  roundTripMs = 0;
  protected child?: ChildProcess;
  private readonly sockets = new Set<Socket>();
  private relay?: Server;

  constructor() {
    for (const name of ['host_key', 'user_key', 'other_key'])
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', this.path(name)]);
    const shell = ['/usr/bin/tcsh', '/bin/sh'].find((file) => fs.existsSync(file));
    const { CUDA_PATH, WARPBENCH_NVRTC } = process.env;
    const passed = Object.entries({ CUDA_PATH, WARPBENCH_NVRTC }).filter(([, value]) => value);
    this.write({
      passwd: `root:x:0:0::/root:/bin/sh\nada:x:1000:1000::${FAR_HOME}:${shell}\n`,
      'home/.cshrc': 'echo "Welcome. Jobs over an hour belong in the queue."\n',
      known_hosts: `far ${fs.readFileSync(this.path('host_key.pub'), 'utf8')}`,
      sshd_config: `HostKey /mnt/host_key
        AuthorizedKeysFile /mnt/user_key.pub
        ListenAddress 127.0.0.1
        PidFile none
        StrictModes no
        AllowTcpForwarding local
        PermitOpen 127.0.0.1:*
        AllowStreamLocalForwarding no
        SetEnv LANG=C ${passed.map(([name, value]) => `${name}=${value}`).join(' ')}\n`,
    });
    this.configure({});
  }

  path(name: string): string {
    return path.join(this.root, name);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), text);
    }
  }

  /** Writes `remotes.json`. */
  configure(hosts: object, folder = this.config): void {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'remotes.json'), JSON.stringify({ sshConfig: this.sshConfig, hosts }));
  }

  /** Serves the host `box`, and others that each have something wrong with them. */
  async start(): Promise<this> {
    const spare = createServer();
    const port = await listen(spare);
    await once(spare.close(), 'close');
    const mountSmall = `mkdir /mnt/small; mount -t tmpfs -o size=${SMALL_DISK_BYTES} none /mnt/small`;
    this.isolate([], `${mountSmall}; exec ${AS_USER} ${SSHD} -D -p ${port}`);
    await until(
      () => this.log.includes('Server listening'),
      () => `sshd did not start.\n${this.log}`,
    );
    this.relay = createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', noDelay: true });
      for (const socket of [near, far]) this.sockets.add(socket.on('error', () => {}));
      this.delayed(near).pipe(far);
      this.delayed(far).pipe(near);
    });
    this.write({ changed_hosts: `far ${fs.readFileSync(this.path('other_key.pub'), 'utf8')}` });
    // ssh shares a connection among the names of one address and port, so those that must not share have none.
    const alone = (name: string) => `HostName ${name}\n ProxyCommand ssh -F ${this.sshConfig} -W 127.0.0.1:${port} box`;
    this.writeSshConfig(`
      Host box
        Port ${await listen(this.relay)}
      Host behind
        HostName 127.0.0.1
        Port ${port}
        ProxyJump box
      Host unknown
        ${alone('unknown')}
        UserKnownHostsFile ${this.path('no_hosts')}
      Host changed
        ${alone('changed')}
        UserKnownHostsFile ${this.path('changed_hosts')}
      Host stranger
        ${alone('stranger')}
        PubkeyAuthentication no
      Host gone
        HostName gone
        ProxyCommand false`);
    return this;
  }

  /** Where the far side's /mnt/small is seen from here. */
  get smallDisk(): string {
    return `/proc/${this.child?.pid}/root/mnt/small`;
  }

  /** Cuts every connection, as a network that fails does. */
  dropConnections(): void {
    for (const socket of this.sockets) socket.resetAndDestroy();
    this.sockets.clear();
  }

  /** The command lines of the far side's processes, less the servers'. */
  processes(): string[] {
    const own = fs.statSync(this.root);
    return fs.readdirSync('/proc').flatMap((id) => {
      try {
        if (!/^\d+$/.test(id) || fs.statSync(`/proc/${id}/root/mnt`).ino !== own.ino) return [];
        const line = fs.readFileSync(`/proc/${id}/cmdline`, 'utf8').replaceAll('\0', ' ');
        return line === '' || line.startsWith('sshd') || line.startsWith(SERVERS) ? [] : [line];
      } catch {
        return [];
      }
    });
  }

  /** Runs the command line in `folder` with this machine's settings, and lets a test act while it runs. */
  startCli(folder: string, args: string[], wrap = (words: string[]) => words) {
    const [program = '', ...words] = wrap([process.execPath, installedPath('dist', 'cli.cjs'), ...args]);
    const child = spawn(program, words, { cwd: folder, env: { ...process.env, WARPBENCH_CONFIG: this.config } });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += String(text)));
    return {
      child,
      printed: (text: string) =>
        until(
          () => output.includes(text),
          () => `"${text}" is not in:\n${output}`,
        ),
      ended: once(child, 'close').then(([status]) => ({ status: status as number | null, output })),
    };
  }

  /** The far side's copy of a file of this machine. */
  copyOf(file: string): string {
    const base = this.path('home/.cache/warpbench-remote');
    const copies = fs.readdirSync(base).map((name) => path.join(base, name, 'files', file));
    return copies.find((copy) => fs.existsSync(copy)) ?? '';
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    const hosts = Array.from(fs.readFileSync(this.sshConfig, 'utf8').matchAll(/Host (\w+)/g), ([, name = '']) => name);
    await Promise.all(hosts.map((host) => disconnect({ host, sshConfig: this.sshConfig })));
    this.dropConnections();
    this.relay?.close();
    if (this.child?.kill(signal)) await once(this.child, 'exit');
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private delayed(source: Socket): Readable {
    const [late, delayMs] = [new PassThrough(), this.roundTripMs / 2];
    if (delayMs === 0) return source;
    source.on('data', (bytes: Buffer) => void setTimeout(delayMs).then(() => late.write(bytes)));
    source.on('end', () => void setTimeout(delayMs).then(() => late.end()));
    return late;
  }

  protected writeSshConfig(hosts: string): void {
    this.write({
      ssh_config: `${hosts}
        Host *
          HostName 127.0.0.1
          User ada
          HostKeyAlias far
          IdentityFile ${this.path('user_key')}
          IdentitiesOnly yes
          IdentityAgent none
          UserKnownHostsFile ${this.path('known_hosts')}
          GlobalKnownHostsFile /dev/null\n`,
    });
  }

  protected isolate(namespaces: string[], script: string): void {
    const hide = `set -e
      mount --bind ${quoteForShell(this.root)} /mnt
      mount --bind /mnt/passwd /etc/passwd
      for name in node python3 rsync; do
        if program=$(command -v $name); then mount --bind /dev/null "$program"; fi
      done
      for folder in ${[installedPath(), tmpdir(), '/tmp'].map(quoteForShell).join(' ')}; do
        if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
      done`;
    const args = ['--map-root-user', '--mount', ...namespaces, 'sh', '-c', `${hide}\n${script}`];
    this.child = spawn('unshare', args, { cwd: '/', env: { PATH: process.env.PATH, ...SERVER_ENVIRONMENT } });
    for (const stream of [this.child.stdout, this.child.stderr])
      stream?.on('data', (text) => (this.log += String(text)));
  }
}
