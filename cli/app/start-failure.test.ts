import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startFailure } from './start-failure';

/** From Electron 41, for a user who may make no namespaces. */
const NO_SANDBOX =
  '[23688:0104/150637.705117:FATAL:sandbox/linux/suid/client/setuid_sandbox_host.cc:166] The SUID sandbox helper binary was found, but is not configured correctly.';

test('a missing sandbox gets the fix that suits the install', () => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'warp bench-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  expect(startFailure(NO_SANDBOX, path.join(folder, 'a.AppImage')).details.fix).toContain('AppArmor');
  const helper = path.join(folder, 'chrome-sandbox');
  fs.writeFileSync(helper, '');
  expect(startFailure(NO_SANDBOX, path.join(folder, 'electron')).details.fix).toContain(`chmod 4755 '${helper}'`);
});

test('a missing library is named', () => {
  const log = 'electron: error while loading shared libraries: libnss3.so: cannot open shared object file';
  expect(startFailure(log, 'electron').message).toContain('needs libnss3.so,');
});
