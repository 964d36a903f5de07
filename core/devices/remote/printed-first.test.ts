import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { encodeMessage } from '../../lab/messages';
import { printedFirst } from './printed-first';

it('holds a reply back until what was printed before it has come', async () => {
  const [output, errors] = [new PassThrough(), new PassThrough()];
  const { stdout, stderr } = printedFirst(output, errors);
  const reply = Buffer.concat(encodeMessage(['reply']));
  output.write(reply);
  await setImmediate();
  expect(stdout.read()).toBeNull();
  errors.write(Buffer.concat([Buffer.from('线程 0\n'), Buffer.of(0xff)]));
  await setImmediate();
  expect([String(stderr.read()), stdout.read()]).toEqual(['线程 0\n', reply]);
});
