import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { linesOf } from './lines';

test.for([1, 7, 100_000])('a slow reader gets every line from chunks of %i bytes', async (size) => {
  const written = Array.from({ length: 3000 }, (_, number) => (number % 9 === 1 ? '' : `行 ${number}`));
  const bytes = Buffer.from(written.join('\n'));
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const read: string[] = [];
  for await (const line of linesOf(Readable.from(chunks, { objectMode: false }))) {
    read.push(line);
    await setImmediate();
  }
  expect(read).toEqual(written);
});
