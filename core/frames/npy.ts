/** NumPy's .npy format, versions 1 to 3. */
import { ELEMENT_TYPES, elementBytes } from '../../protocol/frame';
import { elementCount, type DataArray } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import { badFile, checkedBytes, copyValues, requireBytes } from './codec';

const MAGIC = '\x93NUMPY';
const MAX_HEADER_BYTES = 65_536;

/** Reverses the axes of a Fortran-order array in memory. */
function toCOrder(data: Uint8Array, shape: number[], size: number): Uint8Array {
  const Words = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
  const from = new Words(data.buffer as ArrayBuffer);
  const to = new Words(from.length);
  const words = size / Words.BYTES_PER_ELEMENT;
  const axes = shape.filter((length) => length > 1);
  let next = 0;
  const copyAxis = (axis: number, start: number, stride: number) => {
    const length = axes[axis] ?? 1;
    for (let at = start; at < start + length * stride; at += stride) {
      if (axis + 1 < axes.length) copyAxis(axis + 1, at, stride * length);
      else for (let word = 0; word < words; word++) to[next++] = from[at + word] ?? 0;
    }
  };
  copyAxis(0, 0, words);
  return new Uint8Array(to.buffer);
}

/** Booleans are read as bytes, and complex numbers as pairs along a new last axis. */
function parseType(header: string) {
  const [, order, kind = '', size] = /['"]descr['"]\s*:\s*['"]([<>|=]?)([a-zA-Z])(\d*)/.exec(header) ?? [];
  const bits = Number(size) * 8;
  const name = { b: 'u8', c: `f${bits / 2}` }[kind] ?? `${kind}${bits}`;
  const type = ELEMENT_TYPES.find((known) => known === name);
  if (type) return { type, isBigEndian: order === '>', parts: kind === 'c' ? [2] : [] };
  throw badFile(
    kind
      ? t`The array holds values of type "${kind + size}", not numbers of up to 64 bits.`
      : t`The array holds records, not numbers of up to 64 bits.`,
    t`Save it with astype(np.float64), or one field of it.`,
  );
}

export function decodeNpy(bytes: Buffer): DataArray {
  requireBytes(bytes, 12);
  const version = bytes.readUInt8(6);
  if (version < 1 || version > 3) throw badFile(t`Version ${version} of the .npy format is not known.`);
  const start = version === 1 ? 10 : 12;
  const end = start + bytes.readUIntLE(8, start - 8);
  requireBytes(bytes, end);
  const header = bytes.toString('latin1', start, Math.min(end, MAX_HEADER_BYTES));
  const [, lengths] = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(header) ?? [];
  const [, isFortran] = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header) ?? [];
  if (lengths === undefined || !isFortran) throw badFile(t`The header of this .npy file is damaged.`);
  const { type, isBigEndian, parts } = parseType(header);
  const axes = (lengths.match(/\d+/g) ?? []).map(Number);
  // A list of complex numbers is one row of two channels.
  const shape = [...(parts.length > 0 && axes.length < 2 ? [1, elementCount(axes)] : axes), ...parts];
  const data = copyValues(bytes, end, checkedBytes(type, shape), type, isBigEndian);
  const size = elementBytes(type) * elementCount(parts);
  return { type, shape, data: isFortran === 'True' ? toCOrder(data, axes, size) : data };
}

export function encodeNpy({ type, shape, data }: DataArray): Uint8Array {
  const size = elementBytes(type);
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${size === 1 ? '|' : '<'}${type[0]}${size}', 'fortran_order': False, 'shape': (${lengths}), }`;
  // The values start at a multiple of 64 bytes.
  const header = `${fields.padEnd(Math.ceil((fields.length + 11) / 64) * 64 - 11)}\n`;
  const start = Buffer.from(`${MAGIC}\x01\x00..${header}`, 'latin1');
  start.writeUInt16LE(header.length, 8);
  return Buffer.concat([start, data]);
}
