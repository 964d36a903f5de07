import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Tests share one cache, so that the CPU runtime is compiled once, and never see the user's own settings or language. */
// oxlint-disable-next-line import/no-default-export -- Both test runners look for this one.
export default function setUp() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'warpbench-tests-')));
  process.env.WARPBENCH_CACHE = path.join(root, 'cache');
  process.env.WARPBENCH_CONFIG = path.join(root, 'config');
  process.env.WARPBENCH_LANGUAGE = 'en';
  return () => {
    // The server of the tests' own Wine prefix lingers, and writes there when it ends.
    const env = { ...process.env, WINEPREFIX: path.join(root, 'cache', 'wine') };
    if (fs.existsSync(env.WINEPREFIX)) for (const action of ['-k', '-w']) spawnSync('wineserver', [action], { env });
    fs.rmSync(root, { recursive: true, force: true });
  };
}
