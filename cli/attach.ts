/** Stands in for a process on a remote machine. `core/devices/remote/stand-in.ts` is the other end. */
import { connect } from 'node:net';
import { encodeMessage, messageReader, type Field } from '../core/lab/messages';
import { describeSignal, statusOfSignal } from '../core/run/exit';
import { STOP_SIGNALS } from './cancellation';
import { isSamePlace } from './output-relay';
import { formatAdvice, paint, printable, say } from './terminal';

/** With `o`, errors go wherever output does, which keeps their order. */
function terminalMarks(): string {
  const { stdin, stdout, stderr } = process;
  const errors = stderr.isTTY ? 't' : isSamePlace(stdout, stderr) ? 'o' : '-';
  return `${stdin.isTTY && stdout.isTTY ? 't' : '-'}${stdout.isTTY ? 't' : '-'}${errors}`;
}

export function attach(address: string): void {
  const { stdin, stdout, stderr } = process;
  const socket = connect(address).on('error', () => {});
  const tell = (...fields: Field[]) => socket.write(Buffer.concat(encodeMessage(fields)));
  const forward = (signal: NodeJS.Signals) => tell('signal', signal);
  const marks = terminalMarks();
  const isRaw = marks.startsWith('t');

  /** Until now, and again after `release`, Ctrl+C ends this process. */
  function takeOver(): void {
    for (const signal of STOP_SIGNALS) process.on(signal, forward);
    if (isRaw) stdin.setRawMode(true);
    stdout.on('resize', () => tell('resize', stdout.rows, stdout.columns));
    // As after `| head`: the program must learn that nobody is reading.
    stdout.once('error', () => forward('SIGPIPE'));
    stdin.on('data', (bytes: Buffer) => (tell('input', bytes), stdin.pause()));
    for (const event of ['end', 'error']) stdin.on(event, () => tell('end'));
  }

  function release(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
    if (isRaw) stdin.setRawMode(false);
    stdin.destroy();
  }

  function exit(status: number, signal: NodeJS.Signals | ''): void {
    process.exitCode = signal ? statusOfSignal(signal) : status;
    if (STOP_SIGNALS.some((name) => name === signal)) process.kill(process.pid, signal);
    else if (signal) say(paint('red', describeSignal(signal)));
  }

  const onMessage = ([first, content = Buffer.of(), more = Buffer.of()]: Buffer[]) => {
    const kind = String(first);
    if (kind === 'output' || kind === 'errors') {
      const stream = kind === 'output' ? stdout : stderr;
      if (stream.writable && !stream.write(content) && !socket.isPaused()) {
        const resume = () => (stream.off('drain', resume).off('error', resume), socket.resume());
        stream.on('drain', resume).on('error', resume);
        socket.pause();
      }
    }
    if (kind === 'started') takeOver();
    if (kind === 'more' && !stdin.destroyed) stdin.resume();
    if (kind === 'ended') release();
    if (kind === 'note') say(paint('cyan', printable(String(content))));
    if (kind === 'failure') say(paint('red', printable(String(content))) + formatAdvice({ fix: String(more) }));
    if (kind === 'exit') exit(Number(String(content)), String(more) as NodeJS.Signals);
  };
  process.exitCode = 255;
  socket.on('data', messageReader(onMessage)).on('close', () => stdin.destroy());
  tell('hello', marks, stdout.rows ?? 0, stdout.columns ?? 0);
}
