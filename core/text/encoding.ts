import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';

export interface TextFormat {
  /** An iconv-lite name, in lower case. */
  encoding: string;
  bom: boolean;
}

export interface DecodedText extends TextFormat {
  text: string;
}

/** What editors on Windows save by default, language by language. */
const CODE_PAGES = ['gb18030', 'big5', 'cp932', 'cp949', 'cp874', ...[0, 1, 2, 3, 4, 5, 6, 7].map((n) => `cp125${n}`)];

/** More adds little certainty, and the detector runs without a pause. */
const SAMPLE_BYTES = 16 * 1024;

/** A few words fit several code pages. GBK is far the commonest, and so wins unless the detector is sure of another. */
const likelihood = ({ encoding, confidence }: { encoding: string | null; confidence: number }) =>
  encoding === 'GB18030' ? Math.max(confidence, Math.min(confidence * 10, 0.2)) : confidence;

const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The likeliest first. */
async function detectEncodings(bytes: Buffer): Promise<(string | null)[]> {
  // UTF-16 with no ASCII in it has no zero bytes to go by.
  const marked = UTF16_MARKS[bytes.toString('hex', 0, 2)];
  if (marked) return [marked];
  const isWide = bytes.includes(0);
  if (!isWide && isUtf8(bytes)) return ['utf-8'];
  const { detect, detectAll } = await import('jschardet');
  if (isWide) {
    return [detect(bytes.subarray(0, SAMPLE_BYTES), { detectEncodings: ['utf-16-le', 'utf-16-be', 'utf-8'] }).encoding];
  }
  // Source is nearly all ASCII, which outvotes a short comment, so the detector sees only the other words.
  let prose = '';
  for (const [word] of bytes.toString('latin1').matchAll(/[^ \t\r\n"/*]+/g)) {
    if (/[\x80-\xff]/.test(word)) prose += prose ? ` ${word}` : word;
    if (prose.length > SAMPLE_BYTES) break;
  }
  const ranked = detectAll(Buffer.from(prose, 'latin1'), { detectEncodings: CODE_PAGES, minimumThreshold: 0 });
  return ranked.sort((a, b) => likelihood(b) - likelihood(a)).map(({ encoding }) => encoding);
}

function decodeExactly(bytes: Buffer, encoding: string): DecodedText | undefined {
  const marked = iconv.decode(bytes, encoding, { stripBOM: false });
  if (!bytes.equals(iconv.encode(marked, encoding))) return undefined;
  const bom = marked.startsWith('\uFEFF');
  return { text: bom ? marked.slice(1) : marked, encoding, bom };
}

/** Text that `encodeText` turns back into the very same bytes. The encoding is detected unless one is given. */
export async function decodeText(bytes: Buffer, encoding?: string): Promise<DecodedText> {
  if (encoding !== undefined) {
    const decoded = iconv.encodingExists(encoding) ? decodeExactly(bytes, encoding) : undefined;
    if (!decoded) throw new UserError('wrong-encoding', t`The file is not valid ${encoding.toUpperCase()} text.`);
    return decoded;
  }
  const names = (await detectEncodings(bytes)).flatMap(
    (name) => name?.toLowerCase().replace(/^utf-16-/, 'utf-16') ?? [],
  );
  // The detector calls GBK by its superset's name, which would let a save add bytes that code page 936 cannot read.
  // Latin-1 maps every byte, so a damaged file still opens and loses nothing.
  for (const candidate of [...names.flatMap((name) => (name === 'gb18030' ? ['gbk', name] : name)), 'latin1']) {
    const decoded = iconv.encodingExists(candidate) ? decodeExactly(bytes, candidate) : undefined;
    if (decoded && !decoded.text.includes('\0')) return decoded;
  }
  throw new UserError('binary-file', t`This is a binary file, not text.`);
}

/** Throws `unencodable`, with the line, rather than drop a character. */
export function encodeText(text: string, { encoding, bom }: TextFormat): Uint8Array {
  const marked = bom ? `\uFEFF${text}` : text;
  const lineAt = (index: number) => marked.slice(0, index).split('\n').length;
  if (marked.includes('\0')) {
    const line = lineAt(marked.indexOf('\0'));
    const message = t`Line ${line} has a NUL character, with which the file could not be opened as text again.`;
    throw new UserError('binary-file', message, { line });
  }
  const bytes = iconv.encode(marked, encoding);
  const readBack = iconv.decode(bytes, encoding, { stripBOM: false });
  if (readBack === marked) return bytes;
  let index = 0;
  while (marked[index] === readBack[index]) index++;
  const character = String.fromCodePoint(marked.codePointAt(index) ?? 0);
  const line = lineAt(index);
  throw new UserError('unencodable', t`${encoding.toUpperCase()} cannot hold "${character}" on line ${line}.`, {
    line,
  });
}
