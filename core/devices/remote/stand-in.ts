/**
 * Serves `warpbench attach`, the process that stands in here for one on the host. It has the real one's streams, signals
 * and exit status, and the real one ends when it does.
 */
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { encodeMessage, messageReader, type Field } from '../../lab/messages';
import { asUserError } from '../../user-error';
import type { TerminalRequest } from './process-script';
import type { RemoteProcess } from './run-on';

export interface Attachment {
  terminal: TerminalRequest;
  /** Aborted when the stand-in has gone. */
  signal: AbortSignal;
  /** Tells the user something, apart from the program's output. */
  say: (text: string) => void;
}

export interface RemoteWork {
  /** Puts this machine's paths into what is for a person to read. Output that has a file or a pipe to itself stays as it is. */
  toLocal: (text: string) => string;
  /** Hears of a failure that is not the program's. */
  onFailure: (message: string) => void;
  start(attachment: Attachment): Promise<RemoteProcess>;
  /** After the process has ended, and before the stand-in does. */
  finish(attachment: Attachment, ending: Awaited<RemoteProcess['ended']>): Promise<void>;
}

/** As for ssh: the failure is not the program's. */
const FAILED_STATUS = 255;

export async function serveStandIn(socket: Socket, work: RemoteWork): Promise<void> {
  const tell = (...fields: Field[]) => !socket.writable || socket.write(Buffer.concat(encodeMessage(fields)));
  const gone = new AbortController();
  socket.on('close', () => gone.abort());
  let child: RemoteProcess | undefined;
  const terminal = await new Promise<TerminalRequest | undefined>((resolve) => {
    socket.on('close', () => resolve(undefined));
    const onMessage = ([first, ...fields]: Buffer[]) => {
      const [kind, [a = '', b, c]] = [String(first), String(first) === 'input' ? [] : fields.map(String)];
      if (kind === 'hello') resolve({ marks: a, rows: Number(b), columns: Number(c) });
      if (kind === 'input') child?.input.write(fields[0], () => tell('more'));
      if (kind === 'end') child?.input.end();
      if (kind === 'signal') child?.kill(a as NodeJS.Signals);
      if (kind === 'resize') child?.resize(Number(a), Number(b));
    };
    socket.on('data', messageReader(onMessage));
  });
  if (!terminal) return;

  const localized = (bytes: Buffer) => Buffer.from(work.toLocal(bytes.toString('latin1')), 'latin1');

  function forward(stream: Readable, kind: string, isForPerson: boolean): void {
    const resume = () => stream.resume();
    socket.on('drain', resume).on('close', resume);
    stream.on('data', (bytes: Buffer) => tell(kind, isForPerson ? localized(bytes) : bytes) || stream.pause());
  }

  const attachment = { terminal, signal: gone.signal, say: (text: string) => void tell('note', text) };
  try {
    const started = (child = await work.start(attachment));
    if (gone.signal.aborted) started.kill('SIGKILL');
    socket.on('close', () => started.kill('SIGKILL'));
    tell('started');
    forward(started.output, 'output', terminal.marks[1] === 't' || terminal.marks[2] === 'o');
    forward(started.errors, 'errors', true);
    const ending = await started.ended.finally(() => tell('ended'));
    await work.finish(attachment, ending);
    tell('exit', ending.status, ending.signal ?? '');
  } catch (error) {
    const { message, details } = asUserError(error) ?? { message: String(error), details: {} };
    work.onFailure(message);
    tell('failure', details.file ? `${details.file}: ${message}` : message, details.fix ?? '');
    tell('exit', FAILED_STATUS, '');
  }
  await new Promise<void>((resolve) => (socket.destroyed ? resolve() : socket.on('close', () => resolve()).end()));
}
