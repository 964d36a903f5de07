/** What the file codecs share. */
import { elementBytes, MAX_FRAME_BYTES, MAX_FRAME_PIXELS, type ElementType } from '../../protocol/frame';
import { arrayToFrame, elementCount, type DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { figure } from '../../protocol/words';
import { UserError } from '../user-error';

export const badFile = (message: string, fix?: string) => new UserError('bad-array-file', message, { fix });

export const cutShort = (message = t`The file is cut short.`) => new UserError('cut-array-file', message);

/** The bytes that such an array takes. Call it before anything is allocated. */
export function checkedBytes(type: ElementType, shape: number[]): number {
  const count = elementCount(shape);
  if (!(count > 0) || shape.some((length) => length < 1))
    throw badFile(t`There are no values: the size is ${shape.join(' x ')}.`);
  const { channels } = arrayToFrame({ type, shape, data: new Uint8Array() }, '');
  if (count * elementBytes(type) > MAX_FRAME_BYTES || count / channels > MAX_FRAME_PIXELS) {
    throw new UserError(
      'too-large',
      t`An array of ${shape.join(' x ')} ${type} is too large. The limits are 1 GiB and 16,384 x 16,384 pixels in area.`,
    );
  }
  return count * elementBytes(type);
}

export function requireBytes(bytes: Uint8Array, needed: number): void {
  if (bytes.length < needed)
    throw cutShort(t`The file is cut short: it has ${figure(bytes.length)} bytes and needs ${figure(needed)}.`);
}

/** A little-endian copy of `count` bytes, in a buffer of its own. */
export function copyValues(bytes: Uint8Array, start: number, count: number, type: ElementType, isBigEndian: boolean) {
  requireBytes(bytes, start + count);
  const data = new Uint8Array(bytes.subarray(start, start + count));
  const size = elementBytes(type);
  if (isBigEndian && size > 1) Buffer.from(data.buffer)[size === 2 ? 'swap16' : size === 4 ? 'swap32' : 'swap64']();
  return data;
}

export const imageShape = (width: number, height: number, channels: number): number[] =>
  channels === 1 ? [height, width] : [height, width, channels];

/** Libraries decode to four channels. This keeps those that the file has, by their positions. */
export function keepChannels(
  pixels: Uint8Array | Uint16Array,
  width: number,
  height: number,
  kept: number[],
): DataArray {
  const isWide = pixels instanceof Uint16Array;
  const values = new (isWide ? Uint16Array : Uint8Array)(width * height * kept.length);
  kept.forEach((from, channel) => {
    for (let pixel = 0; pixel < width * height; pixel++)
      values[pixel * kept.length + channel] = pixels[pixel * 4 + from] ?? 0;
  });
  return {
    type: isWide ? 'u16' : 'u8',
    shape: imageShape(width, height, kept.length),
    data: new Uint8Array(values.buffer),
  };
}

/** Puts a library's complaint in a sentence. */
export function decodeWith<Result>(format: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw badFile(t`This ${format} file is damaged or of a kind that cannot be read (${(error as Error).message}).`);
  }
}
