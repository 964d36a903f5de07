/**
 * The two outputs of a remote process overtake each other, yet what a kernel prints must come before the reply to its
 * launch. With this variable set, the Lab's host prints a byte before each reply, and the reply waits here for it.
 */
import { PassThrough, type Readable } from 'node:stream';
import { encodeMessage, messageReader } from '../../lab/messages';

export const MARKS_REPLIES = { WARPBENCH_MARKS_REPLIES: '1' };
/** No text in UTF-8 has it. */
const MARK = 0xff;

export function printedFirst(output: Readable, errors: Readable): { stdout: Readable; stderr: Readable } {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const replies: Buffer[][] = [];
  let marks = 0;
  function release(): void {
    for (const fields of replies.splice(0, marks)) {
      marks--;
      for (const part of encodeMessage(fields)) stdout.write(part);
    }
  }
  output.on(
    'data',
    messageReader((fields) => (replies.push(fields), release())),
  );
  errors.on('data', (bytes: Buffer) => {
    const text = bytes.filter((byte) => byte !== MARK);
    marks += bytes.length - text.length;
    stderr.write(text);
    release();
  });
  return { stdout, stderr };
}
