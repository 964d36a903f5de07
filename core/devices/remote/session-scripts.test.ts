import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { UserError } from '../../user-error';
import { runOn } from './run-on';
import { sessionScript } from './session-scripts';
import { Shell } from './shell';

it.skipIf(process.platform !== 'linux')('ends what it started once its input falls silent', async () => {
  // Pings come less often than this.
  const child = spawn('/bin/sh', ['-c', sessionScript(2)], { detached: true });
  const shell = new Shell('here', {
    input: child.stdin,
    output: child.stdout,
    errors: child.stderr,
    // Whatever it has started holds its error stream open.
    ended: once(child, 'close'),
    explain: () => new UserError('remote-lost', 'silent'),
    openChannel: () => expect.unreachable(),
  });
  await expect(shell.ready.then(() => runOn(shell, { program: 'sleep', args: ['600'] }))).rejects.toThrow('silent');
  expect(fs.existsSync(shell.session)).toBe(false);
});
