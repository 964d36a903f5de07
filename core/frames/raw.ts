import type { DataArray } from '../../protocol/frame-array';
import { rawFileBytes, rawRowBytes, type RawLayout } from '../../protocol/frame-files';
import { t } from '../../protocol/i18n';
import { badFile, checkedBytes, copyValues, requireBytes } from './codec';

export function decodeRaw(bytes: Uint8Array, layout: RawLayout): DataArray {
  const { width, height, depth, channels, type, offsetBytes, pitchBytes, isBigEndian } = layout;
  const shape = [depth, height, width, channels];
  const [count, rowBytes] = [checkedBytes(type, shape), rawRowBytes(layout)];
  if (pitchBytes > 0 && pitchBytes < rowBytes) throw badFile(t`The pitch is less than a row of ${rowBytes} bytes.`);
  requireBytes(bytes, rawFileBytes(layout));
  if (pitchBytes === 0) return { type, shape, data: copyValues(bytes, offsetBytes, count, type, isBigEndian) };
  const packed = new Uint8Array(count);
  for (let row = 0, start = offsetBytes; row < height * depth; row++, start += pitchBytes)
    packed.set(bytes.subarray(start, start + rowBytes), row * rowBytes);
  return { type, shape, data: copyValues(packed, 0, count, type, isBigEndian) };
}
