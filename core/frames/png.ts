import { PNG } from 'pngjs';
import type { DataArray } from '../../protocol/frame-array';
import { checkedBytes, cutShort, decodeWith, keepChannels, requireBytes } from './codec';

const MAX_DEFLATE_RATIO = 1032;

/** The library blackens the one colour that a file may name as transparent. */
function restoreColorKey({
  data,
  depth,
  transColor,
}: {
  data: Uint8Array;
  depth: number;
  transColor?: number[];
}): void {
  if (!transColor) return;
  const color = [0, 1, 2].map(
    (channel) => (transColor[channel % transColor.length] ?? 0) * (depth < 8 ? 255 / (2 ** depth - 1) : 1),
  );
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) data.set(color, at);
}

/** A palette becomes RGB, and grey with transparency RGBA. Grey of fewer than 8 bits is stretched to 8. */
export function decodePng(bytes: Buffer): DataArray {
  requireBytes(bytes, 33);
  const isWide = bytes[24] === 16;
  checkedBytes(isWide ? 'u16' : 'u8', [bytes.readUInt32BE(20), bytes.readUInt32BE(16), 4]);
  const end = bytes.lastIndexOf('IEND') + 8;
  if (end < 8 || end > bytes.length) throw cutShort();
  const leastBits = bytes.readUInt32BE(16) * bytes.readUInt32BE(20) * bytes.readUInt8(24);
  if (leastBits / 8 > bytes.length * MAX_DEFLATE_RATIO) throw cutShort();
  const png = decodeWith('PNG', () => PNG.sync.read(bytes.subarray(0, end), { skipRescale: isWide }));
  restoreColorKey(png);
  return keepChannels(png.data, png.width, png.height, png.alpha ? [0, 1, 2, 3] : png.color ? [0, 1, 2] : [0]);
}
