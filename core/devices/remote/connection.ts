/** One shell for each host, shared by everything in this process. */
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { t } from '../../../protocol/i18n';
import { whileLocked } from '../../build/folder-lock';
import { hashOf } from '../../fingerprint';
import { ignoringFailure } from '../../ignoring-failure';
import { cachePath } from '../../paths';
import { inheritedEnvironment } from '../../toolchain/environment';
import { UserError } from '../../user-error';
import { bootstrapFailure, bootstrapScript } from './bootstrap';
import { destinationOf } from './hosts';
import type { Destination } from './settings';
import { Shell, type Channel, type Transport } from './shell';
import { logIn, needsAnswers, REMOTE_SHELL, SHARES_CONNECTIONS, sshCommand, sshFailure } from './ssh';

export interface Connection {
  destination: Destination;
  shell: Shell;
  /** Ours on the host. */
  folder: string;
  /** Ours here, for what is known about that one. */
  localFolder: string;
}

/** ssh's own status, as opposed to that of the command. */
const SSH_FAILED = 255;
/** For the last of ssh's messages. A shared connection that it has left open can hold the stream for ever. */
const LAST_WORDS_MS = 100;

/** The app would otherwise stay logged in for as long as it is open. */
const IDLE_MS = 10 * 60_000;

const connections = new Map<string, Promise<Connection>>();

let spareChannels = 0;

/** A channel takes three round trips to open. From now on, a new connection opens those of a program and its frames at once. */
export function expectProgram(): void {
  spareChannels = 2;
}

/** It is kept with the record of what was sent, so that files of which there is no record are never built with. */
function copyName(localFolder: string): Promise<string> {
  const file = path.join(localFolder, 'name');
  const read = () => ignoringFailure(() => /^\w{8}$/.exec(readFileSync(file, 'utf8'))?.[0]);
  const make = () => {
    const name = randomBytes(4).toString('hex');
    writeFileSync(file, name);
    return name;
  };
  return Promise.resolve(read() ?? whileLocked(file, undefined, async () => read() ?? make()));
}

function lostConnection(host: string, log: string): UserError {
  const message = t`The connection to ${host} was lost, which ends the work there.`;
  return new UserError('remote-lost', `${message}\n${log.trim().split('\n').at(-1)}`.trim(), {
    fix: t`Check the network or VPN, and try again.`,
  });
}

const localFolderOf = ({ host, folder, sshConfig }: Destination) =>
  cachePath('remotes', hashOf([host, folder, sshConfig], 10));

/** Starts ssh, whose input goes to the host's `sh`. Nothing keeps this process alive for it until `hold` is called. */
function startSsh(destination: Destination, options: string[]) {
  const flags = ['BatchMode=yes', ...options].flatMap((option) => ['-o', option]);
  const { program, args } = sshCommand(destination, flags, REMOTE_SHELL);
  // In a group of its own, so that Ctrl+C reaches the remote program and not the connection.
  const child = spawn(program, args, { env: inheritedEnvironment(), detached: SHARES_CONNECTIONS, windowsHide: true });
  child.stdin.on('error', () => {});
  const closed = once(child, 'close').catch(() => {});
  const ended = once(child, 'exit').then(
    async ([status]) => (
      await Promise.race([closed, sleep(LAST_WORDS_MS, undefined, { ref: false })]),
      status as number | null
    ),
    (error: Error) => Promise.reject(new UserError('no-ssh', t`ssh did not start: ${error.message}`)),
  );
  const handles = [child, ...child.stdio.map((stream) => stream as Socket)];
  const hold = (isNeeded: boolean) => handles.forEach((one) => (isNeeded ? one.ref() : one.unref()));
  hold(false);
  return { input: child.stdin, output: child.stdout, errors: child.stderr, ended, hold, kill: () => child.kill() };
}

/** When the shared connection has no session left, ssh makes another by itself. */
function openChannel(destination: Destination): Channel {
  const { input, output, errors, ended } = startSsh(destination, ['ControlMaster=no']);
  const failed = () => Promise.reject(lostConnection(destination.host, ''));
  const channel = { input, output, errors, ended: ended.then((status) => status !== SSH_FAILED || failed()) };
  channel.ended.catch(() => {});
  return channel;
}

function startFailure(host: string, status: number | null, log: string): UserError {
  if (status === SSH_FAILED) return sshFailure(host, log);
  const message = `${t`${host} accepted the login, but did not start a shell.`}\n${log.trim().slice(-600)}`.trim();
  const fix = t`It must let you run /bin/sh, and write to /tmp.`;
  return bootstrapFailure(host, status, log) ?? new UserError('remote-shell', message, { fix });
}

async function open(destination: Destination, signal?: AbortSignal): Promise<Connection> {
  const [{ host }, localFolder] = [destination, localFolderOf(destination)];
  const script = bootstrapScript(destination, await copyName(localFolder));
  signal?.throwIfAborted();
  const ssh = startSsh(destination, []);
  ssh.input.write(script);
  const spares: Channel[] = [];
  let idling: NodeJS.Timeout | undefined;
  const transport: Transport = {
    ...ssh,
    explain: async (log, isOpen) => (isOpen ? lostConnection(host, log) : startFailure(host, await ssh.ended, log)),
    openChannel(relay) {
      const channel = spares.splice(0, 1).find(({ input }) => input.writable) ?? openChannel(destination);
      channel.input.write(`${relay}\n`);
      return channel;
    },
    hold(isNeeded) {
      ssh.hold(isNeeded);
      clearTimeout(idling);
      if (!isNeeded) idling = setTimeout(() => ssh.input.end(), IDLE_MS).unref();
    },
  };
  const shell = new Shell(host, transport);
  signal?.addEventListener('abort', ssh.kill);
  const { folder } = await shell.ready.finally(() => {
    signal?.removeEventListener('abort', ssh.kill);
    signal?.throwIfAborted();
  });
  spares.push(...Array.from({ length: spareChannels }, () => openChannel(destination)));
  void shell.ended.then(() => spares.forEach(({ input }) => input.end()));
  return { destination, shell, folder, localFolder };
}

async function openOrAsk(destination: Destination, signal?: AbortSignal): Promise<Connection> {
  return open(destination, signal).catch(async (error: unknown) => {
    // The app's own terminal, if it was started from one, is not where the user is looking.
    const isApp = 'type' in process;
    const canAsk = SHARES_CONNECTIONS && !isApp && isatty(0) && isatty(2);
    if (canAsk && needsAnswers(error) && (await logIn(destination, signal))) return open(destination, signal);
    throw error;
  });
}

/** After a connection is lost, the next call makes a new one. */
export async function connect(host: string, signal?: AbortSignal): Promise<Connection> {
  const destination = await destinationOf(host);
  // Cleaning a host, or the cache, leads to a new name.
  const key = JSON.stringify([destination, await copyName(localFolderOf(destination))]);
  const known = connections.get(key);
  if (known) return known;
  const opening = openOrAsk(destination, signal);
  connections.set(key, opening);
  const forget = () => connections.delete(key);
  opening.then(({ shell }) => shell.ended).then(forget, forget);
  return opening;
}
