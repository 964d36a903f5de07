import { expect, test } from 'vitest';
import { PtyProcess } from './pty-process';

const CHARACTERS = 3_000_000;

test.for([
  ['short lines', 'line\\n'],
  ['one line', 'word '],
])('a flood of %s waits for a slow screen, and arrives whole', async ([, piece]) => {
  const script = `process.stdout.write('${piece}'.repeat(${CHARACTERS / 5}) + 'The end.')`;
  const command = { program: process.execPath, args: ['-e', script], workingDirectory: '.', environment: process.env };
  let [shown, undrawn, mostUndrawn] = ['', 0, 0];
  const child = new PtyProcess(command, { columns: 80, rows: 24 }, (text) => {
    shown += text;
    undrawn += text.length;
    mostUndrawn = Math.max(mostUndrawn, undrawn);
    setTimeout(() => {
      undrawn -= text.length;
      child.acknowledge(text.length);
    }, 30);
  });
  expect((await child.ended).status).toBe(0);
  expect(shown.replaceAll('\r', '')).toHaveLength(CHARACTERS + 'The end.'.length);
  expect(shown.slice(-8)).toBe('The end.');
  expect(mostUndrawn).toBeLessThan(300_000);
});
