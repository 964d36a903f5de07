/**
 * Lets `run` read what a program prints on its way to the user. A stream that is a terminal stays one, and streams that
 * go to one place share a relay, which keeps their order.
 */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { devNull } from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { makeScratchFolder } from '../core/scratch';
import { findProgram, searchPath } from '../core/toolchain/environment';

export type Destination = typeof process.stdout | typeof process.stderr;

interface Relay {
  /** For the program to write to. */
  descriptor: number;
  output: Readable;
  /** Called once the program has ended. */
  release?: () => void;
}

/** A process that the program left behind can hold its streams open for ever. */
const QUIET_MS = 200;

const findTool = (name: string) => findProgram([name], searchPath(process.env));

/** Node's own pipes are sockets, which cannot be shared between streams nor opened as /dev/stdout. */
async function openPipe(): Promise<Relay | undefined> {
  const mkfifo = process.platform === 'win32' ? undefined : findTool('mkfifo');
  if (!mkfifo) return undefined;
  const folder = await makeScratchFolder();
  try {
    const file = path.join(folder, 'pipe');
    await promisify(execFile)(mkfifo, [file]);
    const output = new Socket({ fd: openSync(file, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    return { descriptor: openSync(file, constants.O_WRONLY), output };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Node cannot make a terminal without a native module, so this borrows one from util-linux's `script`, which holds it
 * until its input ends. The program is not script's child: it keeps the user's stdin, Ctrl+C and Ctrl+Z.
 */
async function openTerminal({ rows, columns }: Destination): Promise<Relay | undefined> {
  const script = process.platform === 'linux' ? findTool('script') : undefined;
  if (!script) return undefined;
  const hold = `stty -opost -echo rows ${rows} cols ${columns} && tty && read line`;
  const env = { PATH: searchPath(process.env).join(path.delimiter), SHELL: '/bin/sh' };
  const holder = spawn(script, ['-qfc', hold, devNull], { env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  const release = () => holder.stdin.on('error', () => {}).end('\n');
  await Promise.race([once(holder.stdout, 'readable'), once(holder, 'close')]);
  const name = /^\/dev\/pts\/\d+/.exec(String(holder.stdout.read()))?.[0];
  if (name)
    return { descriptor: openSync(name, constants.O_RDWR | constants.O_NOCTTY), output: holder.stdout, release };
  release();
  return undefined;
}

export function isSamePlace(a: Destination, b: Destination): boolean {
  const [first, second] = [fstatSync(a.fd), fstatSync(b.fd)];
  return first.dev === second.dev && first.ino === second.ino;
}

/** Passes everything on, at the reader's pace. The function returned waits for the last of it. */
function forward({ output, descriptor, release }: Relay, destination: Destination, onText: (text: string) => void) {
  const decoder = new StringDecoder();
  const closed = new Promise((resolve) => output.on('error', () => {}).once('close', resolve));
  output.on('data', (bytes: Buffer) => onText(decoder.write(bytes))).pipe(destination, { end: false });
  // As after `| head`: the program must learn that nobody is reading.
  destination.once('error', () => output.destroy());
  return async () => {
    closeSync(descriptor);
    release?.();
    const quiet = setTimeout(() => (output.isPaused() ? quiet.refresh() : output.destroy()), QUIET_MS);
    output.on('data', () => quiet.refresh());
    await closed;
    clearTimeout(quiet);
  };
}

/** The descriptors to give the program in place of `destinations`. One that cannot be relayed is handed over as it is. */
export async function relayOutput(destinations: [Destination, Destination], onText: (text: string) => void) {
  const endings: (() => Promise<void>)[] = [];
  const relay = async (destination: Destination) => {
    const opened = await (destination.isTTY ? openTerminal(destination) : openPipe()).catch(() => undefined);
    if (opened) endings.push(forward(opened, destination, onText));
    return opened?.descriptor ?? destination.fd;
  };
  const [output, errors] = destinations;
  const first = await relay(output);
  const descriptors = [first, isSamePlace(output, errors) && first !== output.fd ? first : await relay(errors)];
  return { descriptors, finish: () => Promise.all(endings.map((end) => end())) };
}
