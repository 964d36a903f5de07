/** PGM and PPM, binary or plain, and PFM. Values stay as they are stored, whatever the maximum or the scale. */
import type { DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { badFile, checkedBytes, copyValues, cutShort, imageShape, requireBytes } from './codec';

const isSpace = (byte = 0) => byte === 32 || (byte >= 9 && byte <= 13);
const isLineEnd = (byte?: number) => byte === 10 || byte === 13;
const COMMENT = 35;
const MAX_WORD_BYTES = 40;

/** Every LF follows a CR, and those are just what makes the data too long. */
function hasAddedReturns(data: Buffer, dataBytes: number): boolean {
  let added = 0;
  for (let at = data.indexOf(10); at >= 0 && at < dataBytes + added + 1; at = data.indexOf(10, at + 1)) {
    if (data[at - 1] !== 13) return false;
    added++;
  }
  return added > 0 && data.length >= dataBytes + added;
}

class Words {
  at = 2;

  constructor(private readonly bytes: Buffer) {}

  number(): number {
    const { bytes } = this;
    for (let inComment = false; this.at < bytes.length; this.at++) {
      inComment = bytes[this.at] === COMMENT || (inComment && !isLineEnd(bytes[this.at]));
      if (!inComment && !isSpace(bytes[this.at])) break;
    }
    const start = this.at;
    if (start === bytes.length) throw cutShort();
    const end = Math.min(bytes.length, start + MAX_WORD_BYTES);
    while (this.at < end && !isSpace(bytes[this.at]) && bytes[this.at] !== COMMENT) this.at++;
    const value = Number(bytes.toString('latin1', start, this.at));
    if (!Number.isFinite(value)) throw badFile(t`There should be a number at byte ${start}.`);
    return value;
  }

  whole(what: string, least: number, most: number): number {
    const value = this.number();
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw badFile(t`${what} is ${value}, and must be a whole number from ${least} to ${most}.`);
  }

  /** One space ends the header. A line end of two bytes is taken as one only if the file is that much longer. */
  dataStart(dataBytes: number): number {
    const { bytes, at } = this;
    if (bytes[at] !== 13 || bytes[at + 1] !== 10 || bytes.length < at + 2 + dataBytes) return at + 1;
    if (!hasAddedReturns(bytes.subarray(at + 2), dataBytes)) return at + 2;
    throw badFile(
      t`This file was written in text mode on Windows, which put an extra byte before each value of 10.`,
      t`Open it with "wb" or std::ios::binary, and write it again.`,
    );
  }
}

function reverseRows(data: Uint8Array, height: number): Uint8Array {
  const [reversed, rowBytes] = [new Uint8Array(data.length), data.length / height];
  for (let start = 0; start < data.length; start += rowBytes)
    reversed.set(data.subarray(start, start + rowBytes), data.length - start - rowBytes);
  return reversed;
}

export function decodeNetpbm(bytes: Buffer): DataArray {
  const kind = bytes.toString('latin1', 1, 2);
  const words = new Words(bytes);
  const [width, height] = [words.whole(t`The width`, 1, 2 ** 31), words.whole(t`The height`, 1, 2 ** 31)];
  const shape = imageShape(width, height, '36F'.includes(kind) ? 3 : 1);
  if ('fF'.includes(kind)) {
    const [isBigEndian, count] = [words.number() > 0, checkedBytes('f32', shape)];
    const bottomUp = copyValues(bytes, words.dataStart(count), count, 'f32', isBigEndian);
    return { type: 'f32', shape, data: reverseRows(bottomUp, height) };
  }
  const maximum = words.whole(t`The maximum`, 1, 65_535);
  const type = maximum < 256 ? 'u8' : 'u16';
  const count = checkedBytes(type, shape);
  if ('56'.includes(kind)) return { type, shape, data: copyValues(bytes, words.dataStart(count), count, type, true) };
  requireBytes(bytes, count);
  const values = type === 'u8' ? new Uint8Array(count) : new Uint16Array(count / 2);
  const what = t`A value`;
  for (let index = 0; index < values.length; index++) values[index] = words.whole(what, 0, maximum);
  return { type, shape, data: new Uint8Array(values.buffer) };
}
