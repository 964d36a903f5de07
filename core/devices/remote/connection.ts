/** One agent for each host, shared by everything in this process. */
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { whileLocked } from '../../build/folder-lock';
import { hashOf } from '../../fingerprint';
import { ignoringFailure } from '../../ignoring-failure';
import { cachePath } from '../../paths';
import { inheritedEnvironment } from '../../toolchain/environment';
import { UserError } from '../../user-error';
import { Agent, type Transport } from './agent';
import { bootstrapFailure, bootstrapScript } from './bootstrap';
import { destinationOf } from './hosts';
import type { Destination } from './settings';
import { logIn, needsAnswers, REMOTE_SHELL, SHARES_CONNECTIONS, sshCommand, sshFailure } from './ssh';

export interface Connection {
  destination: Destination;
  agent: Agent;
  /** The agent's program, for starting another in a job. */
  program: string;
  /** Ours on the host. */
  folder: string;
  /** Ours here, for what is known about that one. */
  localFolder: string;
}

const MAX_LOG_CHARACTERS = 8192;
/** ssh's own status, as opposed to that of the command. */
const SSH_FAILED = 255;
/** For the last of ssh's messages. A shared connection that it has left open can hold the stream for ever. */
const LAST_WORDS_MS = 100;

/** The app would otherwise stay logged in for as long as it is open. */
const IDLE_MS = 10 * 60_000;

const connections = new Map<string, Promise<Connection>>();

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
  const message = `The connection to ${host} was lost, which ends the work there.`;
  return new UserError('remote-lost', `${message}\n${log.trim().split('\n').at(-1)}`.trim(), {
    fix: 'Check the network or VPN, and try again.',
  });
}

const localFolderOf = ({ host, folder, sshConfig }: Destination) =>
  cachePath('remotes', hashOf([host, folder, sshConfig], 10));

async function open(destination: Destination, signal?: AbortSignal): Promise<Connection> {
  const [{ host }, localFolder] = [destination, localFolderOf(destination)];
  const script = bootstrapScript(destination, await copyName(localFolder));
  const { program: ssh, args } = sshCommand(destination, ['-o', 'BatchMode=yes'], REMOTE_SHELL);
  signal?.throwIfAborted();
  // In a group of its own, so that Ctrl+C reaches the remote program and not the connection.
  const child = spawn(ssh, args, { env: inheritedEnvironment(), detached: SHARES_CONNECTIONS, windowsHide: true });
  let [log, isOpen] = ['', false];
  child.stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-MAX_LOG_CHARACTERS)));
  const closed = once(child, 'close').catch(() => {});
  const ended = once(child, 'exit').then(
    async ([status]) => {
      await Promise.race([closed, sleep(LAST_WORDS_MS)]);
      if (isOpen) return lostConnection(host, log);
      if (status === SSH_FAILED) return sshFailure(host, log);
      const message = `${host} accepted the login, but did not start Warpbench's agent.\n${log.trim().slice(-600)}`;
      const fix = 'It must give you a shell, and let you run programs from the folder that Warpbench uses.';
      return bootstrapFailure(host, status as number, log) ?? new UserError('remote-shell', message.trim(), { fix });
    },
    (error: Error) => new UserError('no-ssh', `ssh did not start: ${error.message}`),
  );
  const handles = [child, ...child.stdio.map((stream) => stream as Socket)];
  let idling: NodeJS.Timeout | undefined;
  const hold: Transport['hold'] = (isNeeded) => {
    handles.forEach((one) => (isNeeded ? one.ref() : one.unref()));
    clearTimeout(idling);
    if (!isNeeded) idling = setTimeout(() => child.stdin.end(), IDLE_MS).unref();
  };
  const agent = new Agent(host, { input: child.stdin, output: child.stdout, ended, hold });
  child.stdin.write(script);
  const giveUp = () => child.kill();
  signal?.addEventListener('abort', giveUp);
  const [program = ''] = await agent.ready.finally(() => {
    signal?.removeEventListener('abort', giveUp);
    signal?.throwIfAborted();
  });
  isOpen = true;
  log = '';
  return { destination, agent, program, folder: path.posix.dirname(program), localFolder };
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
  opening.then(({ agent }) => agent.ended).then(forget, forget);
  return opening;
}
