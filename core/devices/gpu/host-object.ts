/** Keeps device code out of what the host compiler reads, and puts it into the object afterwards. */
import { t } from '../../../protocol/i18n';
import { NotUnderstood } from './dry-run';

const RAW_STRING = /\b(?:u8|[uUL])?R"[^\s"()\\]{0,16}\(/;
const CONDITIONAL = /\n#(if(?: 0$)?|el|endif)/gm;

/** cudafe++ leaves the bodies of device functions under `#if 0`. What remains keeps its line numbers. */
export function withoutDeviceBodies(hostCode: string): string {
  if (hostCode.includes('R"') && RAW_STRING.test(hostCode)) return hostCode;
  let [kept, keptUpTo, depth] = ['', 0, 0];
  for (const { 0: directive, 1: keyword = '', index } of hostCode.matchAll(CONDITIONAL)) {
    if (depth === 0 && keyword !== 'if 0') continue;
    if (keyword === 'el') return hostCode;
    if (depth === 0) [kept, keptUpTo] = [kept + hostCode.slice(keptUpTo, index), index];
    depth += keyword === 'endif' ? -1 : 1;
    if (depth > 0) continue;
    const end = index + directive.length;
    const isRenumbered = /^\n# \d/.test(hostCode.slice(end, end + 4));
    if (!isRenumbered) kept += hostCode.slice(keptUpTo, end).replace(/[^\n]+/g, '');
    keptUpTo = end;
  }
  return kept + hostCode.slice(keptUpTo);
}

/** What stands for the fatbin while the host code is compiled. */
const PLACEHOLDER = Buffer.from('<fatbin>');
const FATBIN_DATA = /(?<="fatbinData:\\n"\n)(?:"\.quad [\dxa-f, ]+\\n"\n)+(?="\.text\\n"\);)/;
const FATBIN_SIZE = /(?<= fatbinData\[)\d+(?=\];)/;

/** fatbinary's C file with one word in place of the data, and so the same whatever the device code is. */
export function withPlaceholder(embedded: string): string {
  const data = `".quad 0x${PLACEHOLDER.readBigUInt64LE().toString(16)}\\n"\n`;
  const [start, end] = [embedded.indexOf('".quad '), embedded.lastIndexOf('".quad ')];
  // Megabytes of data would overflow the pattern's stack.
  const short = embedded.slice(0, start) + embedded.slice(end);
  const between = /[^\dxa-f, "\\n\n.qu]/.test(embedded.slice(start, end));
  if (start < 0 || between || !FATBIN_DATA.test(short) || !FATBIN_SIZE.test(short)) {
    throw new NotUnderstood(t`fatbinary embeds device code in an unknown way`);
  }
  return short.replace(FATBIN_DATA, data).replace(FATBIN_SIZE, '');
}

/** 64 bits, little-endian. */
const ELF_SIGNATURE = Buffer.from('\x7fELF\x02\x01', 'latin1');
const ELF = { sectionTable: 0x28, sectionCount: 0x3c, headerBytes: 64, offset: 0x18, size: 0x20 };
const ALIGNMENT = 8;

const padding = (bytes: number) => Buffer.alloc(-bytes & (ALIGNMENT - 1));

/** Appends the fatbin to an ELF object, and points the section that holds only the placeholder at it. */
export function withFatbin(object: Buffer, fatbin: Buffer): Buffer {
  if (!object.subarray(0, ELF_SIGNATURE.length).equals(ELF_SIGNATURE)) {
    throw new NotUnderstood(t`the host compiler does not write 64-bit ELF`);
  }
  const misfit = () => new NotUnderstood(t`the object has no single place for a fatbin`);
  const numberAt = (position: number) => {
    if (position + 8 > object.length || object.length < ELF.headerBytes) throw misfit();
    return Number(object.readBigUInt64LE(position));
  };
  const table = numberAt(ELF.sectionTable);
  // A count too large for its field is the size of section 0.
  const count = object.readUInt16LE(ELF.sectionCount) || numberAt(table + ELF.size);
  if (table + count * ELF.headerBytes > object.length) throw misfit();
  const [header, other] = Array.from({ length: count }, (_, index) => table + index * ELF.headerBytes).filter((own) => {
    const offset = numberAt(own + ELF.offset);
    return object.subarray(offset, offset + numberAt(own + ELF.size)).equals(PLACEHOLDER);
  });
  if (header === undefined || other !== undefined) throw misfit();
  const offset = object.length + padding(object.length).length;
  const joined = Buffer.concat([object, padding(object.length), fatbin, padding(fatbin.length)]);
  joined.writeBigUInt64LE(BigInt(offset), header + ELF.offset);
  joined.writeBigUInt64LE(BigInt(joined.length - offset), header + ELF.size);
  return joined;
}
