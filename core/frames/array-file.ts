import type { DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';
import { badFile, cutShort } from './codec';

type Decoder = (bytes: Buffer) => DataArray;

/** By how the file starts, since names lie. Each codec is loaded when it is first needed. */
const FORMATS: [start: RegExp, load: () => Promise<Decoder>][] = [
  [/^\x93NUMPY/, async () => (await import('./npy')).decodeNpy],
  [/^\x89PNG/, async () => (await import('./png')).decodePng],
  [/^\xff\xd8\xff/, async () => (await import('./jpeg')).decodeJpeg],
  [/^BM/, async () => (await import('./bmp')).decodeBmp],
  [/^P[2356fF][\s#]/, async () => (await import('./netpbm')).decodeNetpbm],
];

/** Reads an image or .npy file. Throws a UserError about `fileName` if it is damaged, cut short or too large. */
export async function decodeArrayFile(bytes: Uint8Array, fileName: string): Promise<DataArray> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const [, load] = FORMATS.find(([start]) => start.test(buffer.toString('latin1', 0, 8))) ?? [];
  try {
    if (load) return (await load())(buffer);
    if (bytes.length < 8) throw cutShort(bytes.length === 0 ? t`The file is cut short: it is empty.` : undefined);
    throw badFile(t`This is not a PNG, JPEG, BMP, PPM, PGM, PFM or .npy file.`);
  } catch (error) {
    if (error instanceof UserError) error.details.file = fileName;
    throw error;
  }
}
