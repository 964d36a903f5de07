import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { provideElectron } from '../cli/app/electron-binary';
import { UserError } from '../core/user-error';
import { hasDisplay, repositoryRoot, runScript, runWithDisplay } from './run-script';

function runTests(): number {
  if (!hasDisplay() && ['xvfb-run', 'xauth'].some((tool) => spawnSync(tool, ['--help']).error)) {
    throw new UserError('no-display', 'There is no display and no Xvfb. Install the xvfb and xauth packages.');
  }
  const { executable, flags } = provideElectron();
  const probe = spawnSync(executable, ['--version'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  if (probe.status !== 0) {
    const reason = probe.error?.message ?? probe.stderr.trim();
    throw new UserError(
      'no-electron',
      `Electron does not start: ${reason}\nOn Debian, "apt install chromium" brings its libraries.`,
    );
  }
  const env = {
    ...process.env,
    ELECTRON_RUN_AS_NODE: undefined,
    WARPBENCH_E2E_ELECTRON: JSON.stringify({ executable, flags }),
  };
  const options = { env, cwd: repositoryRoot };
  const playwright = [createRequire(import.meta.url).resolve('@playwright/test/cli'), 'test', ...process.argv.slice(2)];
  return runWithDisplay(playwright, options);
}

await runScript(() => {
  try {
    return runTests();
  } catch (error) {
    if (!(error instanceof UserError) || process.env.CI === 'true') throw error;
    console.error(`\nSKIPPED: every end-to-end test. ${error.message}\n`);
    return 0;
  }
});
