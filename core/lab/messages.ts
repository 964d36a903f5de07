/** The host's framing, which `native-kernels/lab-host/src/messages.h` describes. */

import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';

export type Field = string | number | Uint8Array;

function length(count: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(count));
  return bytes;
}

export function encodeMessage(fields: Field[]): Uint8Array[] {
  const parts = fields.map((field) => (field instanceof Uint8Array ? field : Buffer.from(String(field))));
  return [length(parts.length), ...parts.flatMap((part) => [length(part.length), part])];
}

/** No reply comes near these. A kernel on the CPU device shares the host's memory, and can garble one. */
const MAX_FIELDS = 2 ** 20;
const MAX_FIELD_BYTES = 2 ** 31;

function checkedLength(word: Buffer, most: number): number {
  const count = Number(word.readBigUInt64LE());
  if (count > most) throw new UserError('bad-message', t`The Lab's host sent a damaged message.`);
  return count;
}

/** Yields each buffer that the stream must fill next. */
function* wantedBuffers(onMessage: (fields: Buffer[]) => void): Generator<Buffer, never> {
  const word = Buffer.alloc(8);
  for (;;) {
    yield word;
    const fields: Buffer[] = [];
    for (let left = checkedLength(word, MAX_FIELDS); left > 0; left--) {
      yield word;
      const field = Buffer.allocUnsafeSlow(checkedLength(word, MAX_FIELD_BYTES));
      if (field.length > 0) yield field;
      fields.push(field);
    }
    onMessage(fields);
  }
}

/** Returns the function that takes the stream's chunks. Each field is copied once, into memory of its own. */
export function messageReader(onMessage: (fields: Buffer[]) => void): (chunk: Buffer) => void {
  const wanted = wantedBuffers(onMessage);
  let [target, filled] = [wanted.next().value, 0];
  return (chunk) => {
    for (let offset = 0; offset < chunk.length;) {
      const copied = chunk.copy(target, filled, offset);
      offset += copied;
      filled += copied;
      if (filled === target.length) [target, filled] = [wanted.next().value, 0];
    }
  };
}
