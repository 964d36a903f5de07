/** The system's OpenSSH, with the user's own config, keys and host key checks. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { Command } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { privateTemporaryFolder } from '../../build/work-folder';
import { hashOf } from '../../fingerprint';
import { findProgram, inheritedEnvironment, searchPath } from '../../toolchain/environment';
import { UserError } from '../../user-error';
import type { Destination } from './settings';

/** Any login shell can read this, and the rest comes as input. */
export const REMOTE_SHELL = 'exec /bin/sh';

const OPTIONS = [
  'ConnectTimeout=15',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
  // These are meant for the user's own sessions, and would break ours or take their ports.
  'RemoteCommand=none',
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
];

/** Windows' OpenSSH cannot share a connection. */
export const SHARES_CONNECTIONS = process.platform !== 'win32';

function sharing({ sshConfig = '' }: Destination): string[] {
  if (!SHARES_CONNECTIONS) return [];
  // A socket's path is limited to about 100 bytes, of which ssh takes 57.
  const socket = path.join(privateTemporaryFolder('/tmp'), `${hashOf(sshConfig, 8)}%C`);
  return ['ControlMaster=auto', 'ControlPersist=30m', `ControlPath=${socket}`];
}

export function sshCommand(destination: Destination, flags: string[], remoteCommand?: string): Command {
  const program = findProgram(
    ['ssh'],
    searchPath(process.env).filter((folder) => path.isAbsolute(folder)),
  );
  if (!program) {
    throw new UserError('no-ssh', t`Remote machines are reached with ssh, which was not found.`, {
      fix: t`Install the OpenSSH client.`,
    });
  }
  const config = destination.sshConfig ? ['-F', destination.sshConfig] : [];
  const options = [...OPTIONS, ...sharing(destination)].flatMap((option) => ['-o', option]);
  const ending = ['--', destination.host, ...(remoteCommand ? [remoteCommand] : [])];
  return { program, args: [...config, '-T', '-x', ...flags, ...options, ...ending] };
}

/** Lets ssh ask its questions on this terminal. The connection stays open for later commands. */
export async function logIn(destination: Destination, signal?: AbortSignal): Promise<boolean> {
  const { program, args } = sshCommand(destination, [], 'exit');
  // The ssh to a jump host stays on this terminal, and would take the connection with it when the terminal closes.
  const unhurt = ['-c', 'trap "" HUP; exec "$@"', 'sh', program, ...args];
  const child = spawn('/bin/sh', unhurt, { env: inheritedEnvironment(), stdio: ['ignore', 2, 2], signal });
  return (await once(child, 'exit'))[0] === 0;
}

/** Ends the shared connection, and with it any work on the host. False if there was none. */
export async function disconnect(destination: Destination): Promise<boolean> {
  const { program, args } = sshCommand(destination, ['-O', 'exit']);
  return SHARES_CONNECTIONS && (await once(spawn(program, args, { stdio: 'ignore' }), 'exit'))[0] === 0;
}

const askFirst = (host: string) =>
  SHARES_CONNECTIONS
    ? t`Build from a terminal or the Build pane, or run "warpbench remote check ${host}", and answer ssh there.`
    : t`Run "ssh ${host}" in a terminal until it asks nothing.`;

const FAILURES: [RegExp, (host: string) => [code: string, message: string, fix: string]][] = [
  [
    /IDENTIFICATION HAS CHANGED|Host key for .* has changed|REVOKED HOST KEY/,
    (host) => [
      'remote-key-changed',
      t`The host key of ${host} is not the one that you accepted before, so nothing was sent.`,
      t`Ask its administrator whether the key was replaced. Only then remove the old one with "ssh-keygen -R".`,
    ],
  ],
  [
    /Host key verification failed/,
    (host) => [
      'remote-key-unknown',
      t`You have not accepted the host key of ${host} yet.`,
      t`${askFirst(host)} Compare the fingerprint with the one that its administrator gives.`,
    ],
  ],
  [
    /Permission denied \(.*(password|keyboard-interactive)/,
    (host) => [
      'remote-password',
      t`${host} wants a password or a second factor.`,
      t`${askFirst(host)} Or install your key with "ssh-copy-id ${host}".`,
    ],
  ],
  [
    /Permission denied \(|Too many authentication failures/,
    (host) => [
      'remote-refused',
      t`${host} refused the login.`,
      t`Check User and IdentityFile in your ssh config, and unlock your key with "ssh-add". "ssh ${host}" must work.`,
    ],
  ],
];

/** The failures that a person at a terminal may be able to end. */
export const needsAnswers = (error: unknown): boolean =>
  error instanceof UserError && /^remote-(key-unknown|password|refused)$/.test(error.code);

/** Why ssh gave up, from what it printed. */
export function sshFailure(host: string, log: string): UserError {
  const [code, message, fix] = FAILURES.find(([pattern]) => pattern.test(log))?.[1](host) ?? [
    'remote-unreachable',
    t`${host} could not be reached.`,
    t`Check the network or VPN, and that "ssh ${host}" works.`,
  ];
  return new UserError(code, `${message}\n${log.trim().split(/\r?\n/).slice(-3).join('\n')}`.trim(), { fix });
}
