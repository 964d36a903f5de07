/** A first proposal for how an allocation is laid out. */
import { elementBytes, type ElementType, type Frame } from '../../../protocol/frame';
import type { RawLayout } from '../../../protocol/frame-files';
import type { Sizes } from '../../../protocol/trace-model';
import { guessLayout } from '../viewer/raw-layout';

interface LaunchSizes {
  grid: Sizes;
  block: Sizes;
}

export interface Clues {
  bytes: number;
  pitchBytes: number;
  /** The line that allocated it. */
  sourceLine: string;
  /** Those that may have worked on it, the likeliest first. */
  launches: LaunchSizes[];
  /** One of the same size that the program showed. */
  picture?: Omit<Frame, 'data'>;
}

type Pixel = Pick<RawLayout, 'type' | 'channels'>;

const SCALARS: Record<string, ElementType> = {
  char: 'i8',
  uchar: 'u8',
  bool: 'u8',
  short: 'i16',
  ushort: 'u16',
  int: 'i32',
  uint: 'u32',
  u: 'u32',
  longlong: 'i64',
  ulonglong: 'u64',
  size_t: 'u64',
  half: 'f16',
  __half: 'f16',
  float: 'f32',
  double: 'f64',
};

/** In the order that they are tried when the source does not say. */
const USUAL_PIXELS: Pixel[] = [
  { type: 'f32', channels: 1 },
  { type: 'u8', channels: 1 },
  { type: 'u8', channels: 3 },
  { type: 'f64', channels: 1 },
  { type: 'u16', channels: 1 },
  { type: 'f32', channels: 4 },
];

const pixelBytes = ({ type, channels }: Pixel) => elementBytes(type) * channels;

function pixelIn(sourceLine: string): Pixel | undefined {
  const [, written = ''] = /sizeof\s*\(\s*(?:std::)?([\w\s]+)\)/.exec(sourceLine) ?? [];
  const name = written.replace(/\bunsigned\b/, 'u').replace(/\s/g, '');
  const [, sign, bits] = /^(u?)int(8|16|32|64)_t$/.exec(name) ?? [];
  if (bits) return { type: `${sign || 'i'}${bits}` as ElementType, channels: 1 };
  const [, scalar = '', channels = 1] = /^(.*?)([1-4])?$/.exec(name) ?? [];
  const type = Object.hasOwn(SCALARS, scalar) ? SCALARS[scalar] : undefined;
  return type && { type, channels: Number(channels) };
}

/** The width and height that a two-dimensional launch covers, where its last blocks may be partly idle. */
function coveredShape(pixels: number, { grid, block }: LaunchSizes): { width: number; height: number } | undefined {
  const [across, down] = [grid[0] * block[0], grid[1] * block[1]];
  for (let width = across; width > across - block[0]; width--) {
    const height = pixels / width;
    if (Number.isInteger(height) && height <= down && height > down - block[1]) return { width, height };
  }
  return undefined;
}

export function guessAllocationLayout(clues: Clues): RawLayout {
  const { bytes, pitchBytes, sourceLine, picture } = clues;
  const planar = clues.launches.filter(({ grid, block }) => grid[1] * block[1] > 1);
  const plain = guessLayout('', bytes);
  const written = pixelIn(sourceLine);
  const named = written && bytes % pixelBytes(written) === 0 ? written : undefined;
  if (pitchBytes > 0 && pitchBytes <= bytes) {
    const pixel = written ?? { type: 'f32', channels: 1 };
    const across = planar.slice(0, 1).map(({ grid, block }) => grid[0] * block[0]);
    const width = Math.min(Math.floor(pitchBytes / pixelBytes(pixel)), ...across);
    return { ...plain, ...pixel, width, height: Math.floor(bytes / pitchBytes), pitchBytes };
  }
  if (picture && pitchBytes === 0 && (!named || named.type === picture.type)) {
    const { width, height, depth = 1, channels, type } = picture;
    return { ...plain, width, height, depth, channels, type };
  }
  for (const pixel of named ? [named] : USUAL_PIXELS) {
    const shape = planar.map((launch) => coveredShape(bytes / pixelBytes(pixel), launch)).find(Boolean);
    if (shape) return { ...plain, ...pixel, ...shape };
  }
  if (!named) return plain;
  const pixels = bytes / pixelBytes(named);
  const side = Math.sqrt(pixels);
  const isSquare = Number.isInteger(side) && (named.channels > 2 || planar.length > 0);
  return { ...plain, ...named, width: isSquare ? side : pixels, height: isSquare ? side : 1 };
}
