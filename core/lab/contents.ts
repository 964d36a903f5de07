/** What a buffer starts with. */
import { readFile } from 'node:fs/promises';
import { clamp } from '../../protocol/clamp';
import { elementBytes, type ElementType } from '../../protocol/frame';
import { arrayToFrame, elementCount, type DataArray } from '../../protocol/frame-array';
import type { Argument } from '../../protocol/launch';
import { stampOf } from '../fingerprint';
import { decodeArrayFile } from '../frames/array-file';
import { decoder, encode, isFloat, rangeOf } from './elements';

/** Mulberry32: the same numbers from the same seed, on any machine. */
function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A ramp with no `max` counts its numbers, and wraps as its type does. */
export function filled(
  { fill = 'zeros', seed = 1, min = 0, max }: Argument,
  type: ElementType,
  count: number,
): Uint8Array {
  if (fill === 'zeros') return new Uint8Array(count * elementBytes(type));
  const round = isFloat(type) ? (value: number) => value : Math.floor;
  if (fill === 'ramp') {
    const last = max ?? min + count - 1;
    return encode(type, count, (index) => round(min + (index * (last - min)) / Math.max(count - 1, 1)));
  }
  const next = randomNumbers(seed);
  const span = isFloat(type) ? (max ?? min + 1) - min : (max ?? Math.min(min + 255, rangeOf(type)[1])) - min + 1;
  return encode(type, count, () => round(min + next() * span));
}

export interface DataFile extends DataArray {
  stamp?: string;
  isImage: boolean;
}

/** Reads each file again only when it has changed. */
export class DataFiles {
  private readonly known = new Map<string, DataFile>();

  async read(file: string): Promise<DataFile> {
    const [earlier, stamp] = [this.known.get(file), stampOf(file)?.stamp];
    if (earlier && earlier.stamp === stamp) return earlier;
    const bytes = await readFile(file);
    const data = { ...(await decodeArrayFile(bytes, file)), stamp, isImage: bytes[0] !== 0x93 };
    this.known.set(file, data);
    return data;
  }
}

/** The width, height and depth of a file's data, and its channels. `lanes` is the kernel's, as 4 is for float4. */
export function layoutOf(file: DataFile, lanes: number): { shape: number[]; channels: number } {
  if (!file.isImage && lanes > 1 && file.shape.at(-1) === lanes)
    return { shape: file.shape.slice(0, -1).reverse(), channels: lanes };
  const { width, height, depth = 1, channels } = arrayToFrame(file, '');
  return { shape: [width, height, depth], channels };
}

const LUMA = [0.299, 0.587, 0.114];

/** An image suits any buffer: floats get 0 to 1, one channel gets the brightness, and a missing alpha is opaque. */
export function convertImage(image: DataArray, type: ElementType, channels: number): Uint8Array {
  const own = image.shape[2] ?? 1;
  if (image.type === type && own === channels) return image.data;
  const read = decoder(image.type, image.data);
  const ownWhite = isFloat(image.type) ? 1 : rangeOf(image.type)[1];
  const white = isFloat(type) ? 1 : Math.min(isFloat(image.type) ? 255 : ownWhite, rangeOf(type)[1]);
  const valueAt = (start: number, channel: number) => {
    if (channels === 1 && own >= 3) return LUMA.reduce((sum, weight, at) => sum + weight * read(start + at), 0);
    if (channel === 3 && own < 4) return ownWhite;
    return read(start + Math.min(channel, own - 1));
  };
  return encode(type, (elementCount(image.shape) / own) * channels, (index) => {
    const value = (valueAt(Math.floor(index / channels) * own, index % channels) * white) / ownWhite;
    return isFloat(type) ? value : Math.round(clamp(value || 0, 0, white));
  });
}
