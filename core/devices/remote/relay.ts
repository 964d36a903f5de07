/** A channel on which `cat` carries the named pipes in a shell's folder. */
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { t } from '../../../protocol/i18n';
import { UserError } from '../../user-error';
import { afterGreeting } from './marked-streams';
import { relayScript } from './session-scripts';
import type { Shell } from './shell';

export interface Relay {
  /** Its pipes are `NAME.in`, `NAME.out` and `NAME.err`. */
  name: string;
  input: Writable;
  output: Readable;
  errors: Readable;
  /** Once the channel has gone. Rejects if it failed. */
  ended: Promise<void>;
  close(): void;
}

/** A channel that fails with its whole connection or job does so a moment before the shell, which knows why. */
const EXPLANATION_MS = 3000;

/** Ends once nobody writes to the pipes. */
const forProcess = (name: string) => `cat <&3 >${name}.in & input=$!
cat ${name}.err >&4 & errors=$!
cat ${name}.out
wait $errors
kill $input`;

/** Holds both pipes open, so that programs may come and go, until its input ends. */
const forFrames = (name: string) => `cat <>${name}.out & frames=$!
cat 1<>${name}.in
rm ${name}.in ${name}.out
kill $frames`;

export function openRelay(shell: Shell, purpose: 'process' | 'frames' = 'process'): Relay {
  const name = shell.newName();
  const commands = (purpose === 'process' ? forProcess : forFrames)(name);
  const channel = shell.transport.openChannel(relayScript(shell.session, name, commands));
  const [output, errors] = [afterGreeting(channel.output), afterGreeting(channel.errors)];
  const input = new PassThrough().on('error', () => {});
  let [isOpen, isClosed] = [false, false];
  channel.input.on('error', () => {}).on('close', () => input.unpipe().resume());
  void output.greeted.then(() => {
    isOpen = true;
    input.pipe(channel.input);
  });

  async function fail(): Promise<void> {
    if (isClosed) return;
    const message = t`A channel to ${shell.host} failed.`;
    const fix = t`If its sshd allows few sessions on one connection, the others need a login by key. Use a key, or run less at once.`;
    throw (
      (await Promise.race([shell.ended, setTimeout(EXPLANATION_MS, undefined, { ref: false })])) ??
      new UserError('remote-lost', `${message}\n${errors.banner().trim().split('\n').slice(-3).join('\n')}`.trim(), {
        fix,
      })
    );
  }
  const ended = channel.ended.then(() => (isOpen ? undefined : fail()), fail);
  ended.catch(() => {});
  return {
    name,
    input,
    output: output.rest,
    errors: errors.rest,
    ended,
    close() {
      isClosed = true;
      for (const { rest } of [output, errors]) rest.resume();
      void output.greeted.then(() => shell.tell(`signal_group TERM relay${name}.pid`));
    },
  };
}
