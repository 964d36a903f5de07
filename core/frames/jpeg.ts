import { decode } from 'jpeg-js';
import { MAX_FRAME_BYTES } from '../../protocol/frame';
import type { DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { badFile, checkedBytes, cutShort, decodeWith, keepChannels, requireBytes } from './codec';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
/** Baseline, extended and progressive. */
const START_OF_FRAME = [0xc0, 0xc1, 0xc2];

/** The library tells neither whether a picture is grey nor that it ends early. */
function readHeader(bytes: Buffer) {
  let header;
  for (let at = 2; ;) {
    requireBytes(bytes, at + 10);
    const marker = bytes.readUInt8(at + 1);
    if (bytes[at] !== 0xff) throw badFile(t`This JPEG file is damaged.`);
    if (START_OF_FRAME.includes(marker) && bytes[at + 4] === 8)
      header = { shape: [bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7), 4], isGrey: bytes[at + 9] === 1 };
    if (marker === START_OF_SCAN) {
      if (!bytes.includes(END_OF_IMAGE, at)) throw cutShort();
      if (!header) throw badFile(t`Only baseline and progressive 8-bit JPEG files can be read.`);
      return header;
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
}

export function decodeJpeg(bytes: Buffer): DataArray {
  const { shape, isGrey } = readHeader(bytes);
  // Every block of 8 x 8 pixels takes at least a bit.
  if (checkedBytes('u8', shape) / 4 / 64 > bytes.length * 8) throw cutShort();
  const limits = { maxResolutionInMP: Infinity, maxMemoryUsageInMB: (2 * MAX_FRAME_BYTES) / 1024 ** 2 };
  const { data, width, height } = decodeWith('JPEG', () => decode(bytes, { useTArray: true, ...limits }));
  return keepChannels(data, width, height, isGrey ? [0] : [0, 1, 2]);
}
