import type { Readable } from 'node:stream';

/** Node 24's readline throws "readline was closed" at a reader that is still behind when the stream ends. */
export async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let begun = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    yield* lines;
  }
  if (begun) yield begun;
}
