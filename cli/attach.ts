/** Stands in for a process on a remote machine. `core/devices/remote/stand-in.ts` is the other end. */
import type { EventEmitter } from 'node:events';
import { connect } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { encodeMessage, messageReader, type Field } from '../core/lab/messages';
import { describeSignal, statusOfSignal, type Exit } from '../core/run/exit';
import { onStopSignal, STOP_SIGNALS } from './cancellation';
import { isSamePlace, type Destination } from './output-relay';
import { formatAdvice, paint, printable, say } from './terminal';

/** With `o`, errors go wherever output does, which keeps their order. */
function terminalMarks(output: Destination): string {
  const { stdin, stderr } = process;
  const errors = stderr.isTTY ? 't' : isSamePlace(output, stderr) ? 'o' : '-';
  return `${stdin.isTTY && output.isTTY ? 't' : '-'}${output.isTTY ? 't' : '-'}${errors}`;
}

/** Lends the process this one's input, terminal and signals until it ends. `onText` hears all that it prints. */
export async function standIn(address: string, output: Destination, onText?: (text: string) => void): Promise<Exit> {
  const { stdin, stderr } = process;
  const socket = connect(address).on('error', () => {});
  const tell = (...fields: Field[]) => socket.write(Buffer.concat(encodeMessage(fields)));
  const marks = terminalMarks(output);
  const isRaw = marks.startsWith('t');
  let exit: Exit = { status: 255, signal: null };
  let isRunning = false;

  /** Before the process runs and after it has ended, a signal ends the wait. */
  function onSignal(signal: NodeJS.Signals): void {
    if (isRunning) return void tell('signal', signal);
    exit = { status: 0, signal };
    socket.destroy();
  }
  const listeners: [EventEmitter, string, (bytes: Buffer) => void][] = [
    [output, 'resize', () => tell('resize', output.rows, output.columns)],
    // As after `| head`: the program must learn that nobody is reading.
    [output, 'error', () => tell('signal', 'SIGPIPE')],
    [stdin, 'data', (bytes) => (tell('input', bytes), stdin.pause())],
    [stdin, 'end', () => tell('end')],
    [stdin, 'error', () => tell('end')],
  ];

  function setRunning(runs: boolean): void {
    if (runs === isRunning) return;
    isRunning = runs;
    if (isRaw) stdin.setRawMode(runs);
    for (const [stream, event, listener] of listeners) stream[runs ? 'on' : 'off'](event, listener);
    if (!runs) stdin.pause();
    else if (stdin.readable) stdin.resume();
    else tell('end');
  }

  function printer(stream: Destination): (bytes: Buffer) => void {
    const decoder = new StringDecoder();
    const resume = () => (stream.off('drain', resume).off('error', resume), socket.resume());
    return (bytes) => {
      onText?.(decoder.write(bytes));
      if (!stream.writable || stream.write(bytes) || socket.isPaused()) return;
      stream.on('drain', resume).on('error', resume);
      socket.pause();
    };
  }
  const handlers: Record<string, (content: Buffer, more: string) => void> = {
    output: printer(output),
    errors: printer(stderr),
    started: () => setRunning(true),
    more: () => isRunning && stdin.resume(),
    ended: () => setRunning(false),
    note: (text) => say(paint('cyan', printable(String(text)))),
    failure: (text, fix) => say(paint('red', printable(String(text))) + formatAdvice({ fix })),
    exit: (status, signal) => (exit = { status: Number(String(status)), signal: (signal as NodeJS.Signals) || null }),
  };

  const stopListening = onStopSignal(onSignal);
  socket.on(
    'data',
    messageReader(([kind, content = Buffer.of(), more]) => handlers[String(kind)]?.(content, String(more ?? ''))),
  );
  tell('hello', marks, output.rows ?? 0, output.columns ?? 0);
  await new Promise((resolve) => socket.on('close', resolve));
  setRunning(false);
  stopListening();
  return exit;
}

/** As a process of its own, which ends as the real one did. */
export async function attach(address: string): Promise<void> {
  const { status, signal } = await standIn(address, process.stdout);
  process.stdin.destroy();
  process.exitCode = signal ? statusOfSignal(signal) : status;
  if (STOP_SIGNALS.some((name) => name === signal)) process.kill(process.pid, signal ?? undefined);
  else if (signal) say(paint('red', describeSignal(signal)));
}
