/** The bytes between a program and Warpbench. docs/architecture.md has the layout. */
import { ELEMENT_TYPES, type Frame } from '../../protocol/frame';
import { t } from '../../protocol/i18n';
import type { ProgramInput } from '../../protocol/running';
import { UserError } from '../user-error';
import { checkedBytes } from './codec';

const MAGIC = 'WBF1';
const HEADER_BYTES = 16;
const MAX_SPARE_BYTES = 64 * 1024 ** 2;

const notAFrame = () => new UserError('bad-frame', t`The program sent something that is not a frame.`);

/** Returns a function that reads exactly so many bytes, or fewer at the end of the stream. */
function exactReader(stream: AsyncIterable<Uint8Array>): (count: number, into?: Uint8Array) => Promise<Uint8Array> {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array(0);
  return async (count, into) => {
    const bytes = into?.length === count ? into : new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      if (rest.length === 0) {
        const next = await chunks.next().catch(() => undefined);
        if (!next || next.done) return bytes.subarray(0, filled);
        rest = next.value;
      }
      const part = rest.subarray(0, count - filled);
      bytes.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    return bytes;
  };
}

export interface ReadOptions {
  /** A frame's data then lasts only until the next is asked for. Fresh pages cost more than the copy into them. */
  reusesMemory?: boolean;
}

export async function* readFrames(
  stream: AsyncIterable<Uint8Array>,
  { reusesMemory }: ReadOptions = {},
): AsyncGenerator<Frame> {
  let spare: Uint8Array | undefined;
  const read = exactReader(stream);
  const whole = async (count: number, bytes?: Uint8Array) => {
    const part = bytes ?? (await read(count));
    if (part.length < count) throw new UserError('cut-frame', t`The program ended in the middle of a frame.`);
    return part;
  };
  for (let start = await read(HEADER_BYTES); start.length > 0; start = await read(HEADER_BYTES)) {
    const header = Buffer.from(await whole(HEADER_BYTES, start));
    const [width, height] = [header.readUInt32LE(4), header.readUInt32LE(8)];
    const [channels = 0, typeNumber = 0, flags = 0, nameBytes = 0] = header.subarray(12);
    const type = ELEMENT_TYPES[typeNumber];
    if (header.toString('latin1', 0, 4) !== MAGIC || !type || channels < 1 || channels > 4) throw notAFrame();
    const depth = flags & 4 ? Buffer.from(await whole(4)).readUInt32LE() : 1;
    if (width * height * depth === 0) throw notAFrame();
    const dataBytes = checkedBytes(type, [...(depth > 1 ? [depth] : []), height, width, channels]);
    const name = Buffer.from(await whole(nameBytes)).toString();
    const data = await whole(dataBytes, await read(dataBytes, spare));
    if (reusesMemory && dataBytes <= MAX_SPARE_BYTES) spare = data;
    yield { name, width, height, depth, channels, type, bottomUp: (flags & 1) !== 0, opaque: (flags & 2) !== 0, data };
  }
}

const message = (...words: number[]) =>
  new Uint8Array(Int32Array.from({ length: 4 }, (_, index) => words[index] ?? 0).buffer);

export interface Receipt {
  /** Somebody is watching, and may press keys. */
  hasWindow: boolean;
  /** No more frames are wanted. */
  stop: boolean;
}

export const encodeReceipt = ({ hasWindow, stop }: Receipt): Uint8Array => message(0, Number(hasWindow), Number(stop));

export function encodeInput(input: ProgramInput): Uint8Array {
  if (input.type === 'key') return message(1, input.code);
  return message({ press: 2, release: 3, move: 4 }[input.type], input.button, input.x, input.y);
}
