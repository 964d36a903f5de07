import { decode } from 'bmp-ts';
import type { DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { badFile, checkedBytes, decodeWith, keepChannels, requireBytes } from './codec';

const RUN_LENGTH_CODED = [1, 2];
const UNCOMPRESSED = [0, 3, 6];
const SMALLEST_HEADER_BYTES = 40;
const HEADER_WITH_ALPHA_BYTES = 56;

export function decodeBmp(bytes: Buffer): DataArray {
  requireBytes(bytes, 34);
  const [start, headerBytes, compression] = [bytes.readUInt32LE(10), bytes.readUInt32LE(14), bytes.readUInt32LE(30)];
  if (headerBytes < SMALLEST_HEADER_BYTES || ![...RUN_LENGTH_CODED, ...UNCOMPRESSED].includes(compression))
    throw badFile(t`This kind of BMP file cannot be read.`, t`Save it as an ordinary Windows bitmap, or as PNG.`);
  const [width, height, bits] = [bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22)), bytes.readUInt16LE(28)];
  checkedBytes('u8', [height, width, 4]);
  requireBytes(bytes, 14 + headerBytes);
  const isCoded = RUN_LENGTH_CODED.includes(compression);
  requireBytes(bytes, start + (isCoded ? bytes.readUInt32LE(34) : Math.ceil((width * bits) / 32) * 4 * height));
  const { data } = decodeWith('BMP', () => decode(bytes, { toRGBA: true, maxResolutionInMP: Infinity }));
  const hasAlpha = bits >= 16 && bits !== 24 && headerBytes >= HEADER_WITH_ALPHA_BYTES && bytes.readUInt32LE(66) !== 0;
  return keepChannels(data, width, height, hasAlpha ? [0, 1, 2, 3] : [0, 1, 2]);
}
