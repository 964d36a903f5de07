import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { elementBytes } from '../../protocol/frame';
import { arrayToFrame, elementCount } from '../../protocol/frame-array';
import { fullScale } from '../../protocol/frame-display';
import { samplesOf } from '../../protocol/frame-samples';
import { hasProgram } from '../../testing/tools';
import { UserError } from '../user-error';
import { decodeArrayFile } from './array-file';
import { encodeNpy } from './npy';
import { decodeRaw } from './raw';

const convert = (words: string, input?: Uint8Array) => execFileSync('convert', words.split(' '), { input });
/** An odd size, so that rows need padding and interlacing has ragged passes. */
const write = (options: string) => convert(`rose: -resize 37x21! -depth 16 -gamma 1.1 -strip ${options}`);
const ALPHA = '-alpha set -channel A -fx i/w +channel';
const GREY = '-colorspace gray';

/** How the file is written, then its type and channels, and how far a value may be from ImageMagick's own reading. */
const IMAGES: [options: string, type: string, channels: number, tolerance?: number][] = [
  ['png24:-', 'u8', 3],
  ['png48:-', 'u16', 3],
  [`${ALPHA} png32:-`, 'u8', 4],
  [`${ALPHA} -interlace PNG png64:-`, 'u16', 4],
  [`${GREY} png:-`, 'u16', 1],
  [`${GREY} ${ALPHA} -depth 8 png:-`, 'u8', 4],
  [`${GREY} -depth 2 -interlace PNG png:-`, 'u8', 1],
  ['-monochrome png:-', 'u8', 1],
  ['-bordercolor #123456 -shave 1 -border 1 -transparent #123456 png24:-', 'u8', 4],
  ['png8:-', 'u8', 3],
  [`${ALPHA} png8:-`, 'u8', 4],
  ['-colors 9 -depth 8 -interlace PNG png:-', 'u8', 3],
  ['-sampling-factor 1x1 jpg:-', 'u8', 3, 3],
  ['-sampling-factor 1x1 -interlace JPEG jpg:-', 'u8', 3, 3],
  // Decoders are free to interpolate halved chroma, or not.
  ['-blur 0x3 -sampling-factor 2x2 jpg:-', 'u8', 3, 16],
  [`${GREY} jpg:-`, 'u8', 1, 2],
  ['bmp:-', 'u8', 3],
  ['bmp3:-', 'u8', 3],
  [`${ALPHA} bmp:-`, 'u8', 4],
  ['-colors 200 -type palette bmp3:-', 'u8', 3],
  ['-colors 9 -type palette -compress none bmp3:-', 'u8', 3],
  ['-monochrome bmp3:-', 'u8', 3],
  ['-define bmp:subtype=RGB565 bmp:-', 'u8', 3, 7],
  ['-depth 8 -set comment hello ppm:-', 'u8', 3],
  ['ppm:-', 'u16', 3],
  ['-compress none ppm:-', 'u16', 3],
  [`${GREY} pgm:-`, 'u16', 1],
  [`${GREY} -depth 8 -compress none pgm:-`, 'u8', 1],
  ['-endian LSB pfm:-', 'f32', 3, 0.01],
  [`${GREY} -endian MSB pfm:-`, 'f32', 1, 0.01],
];

/** Whatever the bytes, the outcome is a whole array or a message. */
async function expectArrayOrMessage(bytes: Uint8Array): Promise<void> {
  const outcome = await decodeArrayFile(bytes, 'file').catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  if (outcome) expect(outcome.data.length).toBe(elementCount(outcome.shape) * elementBytes(outcome.type));
}

async function fuzz(bytes: Uint8Array): Promise<void> {
  const place = fc.oneof(fc.nat(Math.min(200, bytes.length - 1)), fc.nat(bytes.length - 1));
  const damage = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(damage, (changes) => {
    const damaged = new Uint8Array(bytes);
    for (const [at, byte] of changes) damaged[at] = byte;
    return expectArrayOrMessage(damaged);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  for (const share of [0, 0.01, 0.1, 0.5, 0.95])
    await expect(decodeArrayFile(bytes.subarray(0, share * bytes.length), 'file')).rejects.toThrow(/cut short/);
}

describe.skipIf(!hasProgram('convert'))('files from ImageMagick', () => {
  test.for(IMAGES)(
    '%s is read as ImageMagick reads it, and refused clearly when damaged',
    async ([options, type, channels, tolerance = 0]) => {
      const bytes = write(options);
      const samples = samplesOf(arrayToFrame(await decodeArrayFile(bytes, 'file'), ''));
      expect(samples).toMatchObject({ width: 37, height: 21, type, channels });
      const reference = convert(`- -depth 16 -endian LSB ${['', 'gray', '', 'rgb', 'rgba'][channels]}:-`, bytes);
      const errors = Array.from({ length: 37 * 21 * channels }, (_, index) =>
        Math.abs(samples.numberAt(index) / (fullScale(samples) ?? NaN) - reference.readUInt16LE(index * 2) / 65_535),
      );
      expect(Math.max(...errors) * 255).toBeLessThanOrEqual(tolerance + 1e-9);
      await fuzz(bytes);
    },
  );

  test('a header that claims a huge picture is refused before anything is decoded', async () => {
    const png = write('png24:-').fill(0x7f, 17, 24);
    const bmp = write('bmp3:-').fill(0x7f, 18, 26);
    for (const bytes of [png, bmp, Buffer.from('P6 99999 99999 255 ')])
      await expect(decodeArrayFile(bytes, 'file')).rejects.toThrow(/too large/);
  });
});

test('a damaged .npy file gives an array or a message', async () => {
  await fuzz(encodeNpy({ type: 'f32', shape: [4, 5], data: new Uint8Array(80) }));
  await expect(
    decodeArrayFile(encodeNpy({ type: 'f64', shape: [1e6, 1e6], data: new Uint8Array() }), 'a'),
  ).rejects.toThrow(/too large/);
});

test.for(['P2\r\n# made by hand\r\n2 1\r\n20\r\n10 13', 'P5\r\n2 1\r\n255\r\n\n\r', 'P5 2#wide\n1 255\n\n\r'])(
  'a PGM header may be spelled %j',
  async (text) => expect((await decodeArrayFile(Buffer.from(text), 'a')).data).toEqual(Uint8Array.of(10, 13)),
);

test("a binary PGM that Windows' text mode has lengthened is refused, and not shown shifted", async () => {
  const read = (values: string) =>
    decodeArrayFile(Buffer.from(`P5\n3 1\n255\n${values}`.replaceAll('\n', '\r\n')), 'a');
  for (const values of ['\nab', 'ab\n', '\n\n\n']) await expect(read(values)).rejects.toThrow('text mode');
  for (const values of ['abc', 'abc\n']) expect((await read(values)).data).toEqual(Uint8Array.of(97, 98, 99));
});

test('raw data skips its header and padding, and is swapped', () => {
  const layout = {
    width: 1,
    height: 2,
    depth: 1,
    channels: 1,
    type: 'u16',
    offsetBytes: 1,
    pitchBytes: 3,
    isBigEndian: true,
  } as const;
  const bytes = Buffer.of(9, 1, 2, 9, 3, 4);
  expect(decodeRaw(bytes, layout).data).toEqual(Uint8Array.of(2, 1, 4, 3));
  expect(() => decodeRaw(bytes, { ...layout, height: 3 })).toThrow('it has 6 bytes and needs 9');
  expect(() => decodeRaw(bytes, { ...layout, width: 2 })).toThrow('pitch is less than a row');
});
