/** Reads the files that traced processes write. `native-kernels/trace/format.h` is the other side. */
import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';

/** A kind's position here is its number in a file. */
const KINDS = [
  'end',
  'padding',
  'process',
  'text',
  'stack',
  'device',
  'stream',
  'call',
  'launch',
  'transfer',
  'allocation',
  'release',
  'snapshot',
  'problem',
] as const;
type Kind = (typeof KINDS)[number];

/** Where each field is, in words of 4 bytes from the start of its record. Every event starts as `EVENT` does. */
export const EVENT = { correlation: 1, startNs: 2, endNs: 4 };
export const CALL = { thread: 6, name: 7, stack: 8, error: 9, launchNumber: 10 };
export const WORK = { device: 6, stream: 7 };
export const LAUNCH = { name: 8, registers: 9, grid: 10, block: 13, sharedBytes: 16 };
export const TRANSFER = { bytes: 8, kind: 10 };
export const ALLOCATION = { address: 4, bytes: 6, pitchBytes: 8, kind: 10, device: 11 };
export const RELEASE = { allocation: 4 };

const SNAPSHOT_OUTCOMES = ['saved', 'not-allocated', 'unreadable', 'unwritable'] as const;
const PROBLEM_CAUSES = ['full', 'refused', 'dropped'] as const;

/** An offset in a program or library or, if `isLine`, a line of a source. */
export interface StackFrame {
  file: string;
  position: number;
  isLine: boolean;
}

export interface Problem {
  cause: (typeof PROBLEM_CAUSES)[number];
  detail: string;
}

/** What one process wrote, other than its events. Texts and stacks count from 1. */
export interface Process {
  id: number;
  file: string;
  /** Where its records stop. */
  end: number;
  texts: string[];
  stacks: StackFrame[][];
  devices: Map<number, { name: string; architecture: number }>;
  /** Their ids, in the order of creation. */
  streams: number[];
  defaultStreams: Set<number>;
  problems: Problem[];
  snapshot?: (typeof SNAPSHOT_OUTCOMES)[number];
}

const EXTENSION = '.trace';
const ROWS_BETWEEN_PAUSES = 50_000;

/** Lets the process do other things now and then. */
export async function inSlices(count: number, visit: (row: number) => void): Promise<void> {
  for (let first = 0; first < count; first += ROWS_BETWEEN_PAUSES) {
    const end = Math.min(count, first + ROWS_BETWEEN_PAUSES);
    for (let row = first; row < end; row++) visit(row);
    await setImmediate();
  }
}

/** All the files of a run, end to end. A record is named by the position of its first word. */
export class Records {
  readonly processes: Process[] = [];
  readonly events: Record<'call' | 'launch' | 'transfer' | 'allocation' | 'release', number[]> = {
    call: [],
    launch: [],
    transfer: [],
    allocation: [],
    release: [],
  };
  private readonly words: Uint32Array;
  private readonly numbers: Float64Array;
  private readonly addresses: BigUint64Array;

  private constructor(private readonly buffer: ArrayBuffer) {
    this.words = new Uint32Array(buffer);
    this.numbers = new Float64Array(buffer);
    this.addresses = new BigUint64Array(buffer);
  }

  static async read(folder: string): Promise<Records> {
    const names = (await readdir(folder)).filter((name) => name.endsWith(EXTENSION));
    // A name starts with the time.
    const files = names.sort((a, b) => parseInt(a) - parseInt(b)).map((name) => path.join(folder, name));
    const sizes = await Promise.all(files.map(async (file) => Math.floor((await stat(file)).size / 8) * 8));
    const records = new Records(new ArrayBuffer(sizes.reduce((sum, bytes) => sum + bytes, 0)));
    for (const [index, file] of files.entries()) await records.add(file, sizes[index] ?? 0);
    return records;
  }

  word = (at: number): number => this.words[at] ?? 0;
  number = (at: number): number => this.numbers[at >>> 1] ?? 0;
  address = (at: number): bigint => this.addresses[at >>> 1] ?? 0n;

  /** Its position in `processes`. */
  processAt(at: number): number {
    let index = 0;
    while ((this.processes[index]?.end ?? Infinity) <= at) index++;
    return index;
  }

  private async add(file: string, bytes: number): Promise<void> {
    const start = this.processes.at(-1)?.end ?? 0;
    const handle = await open(file);
    await handle.read(new Uint8Array(this.buffer, start * 4, bytes), 0, bytes, 0).finally(() => handle.close());
    const process: Process = {
      id: 0,
      file: file.slice(0, -EXTENSION.length),
      end: start + bytes / 4,
      texts: [''],
      stacks: [[]],
      devices: new Map(),
      streams: [],
      defaultStreams: new Set(),
      problems: [],
    };
    this.processes.push(process);
    for (let at = start, count = 1; at < process.end; count++) {
      const [kind = 'end', words] = [KINDS[this.word(at) & 0xff], this.word(at) >>> 10];
      if (kind === 'end' || words === 0 || at + words > process.end) return;
      this.take(kind, at, words, process);
      at += words;
      if (count % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }

  /** The program can write over its records, so a count in one is held to the record's length. */
  private take(kind: Exclude<Kind, 'end'>, at: number, words: number, process: Process): unknown {
    const [first, room] = [this.word(at + 1), Math.max(0, words - 2)];
    const text = (position: number) => process.texts[this.word(position)] ?? '';
    switch (kind) {
      case 'padding':
        return undefined;
      case 'process':
        return (process.id = first);
      case 'text':
        return process.texts.push(Buffer.from(this.buffer, at * 4, words * 4).toString('utf8', 8, 8 + first));
      case 'stack':
        return process.stacks.push(
          Array.from({ length: Math.min(first, room / 4) }, (_, index) => at + 2 + index * 4).map((frame) => ({
            file: text(frame),
            isLine: this.word(frame + 1) !== 0,
            position: this.number(frame + 2),
          })),
        );
      case 'device':
        return process.devices.set(first, { name: text(at + 2), architecture: this.word(at + 3) });
      case 'stream':
        return this.word(at + 2) ? process.defaultStreams.add(first) : process.streams.push(first);
      case 'snapshot':
        return (process.snapshot = SNAPSHOT_OUTCOMES[first]);
      case 'problem':
        return process.problems.push({ cause: PROBLEM_CAUSES[first] ?? 'full', detail: text(at + 2) });
      default:
        return this.events[kind].push(at);
    }
  }
}
