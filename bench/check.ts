/**
 * From a keystroke in a kernel to its new facts in the window, beside a bare `nvcc -cubin` of the same text.
 * Run "npm run build && npx tsx bench/check.ts".
 */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { provideElectron } from '../cli/app/electron-binary';
import { installedPath } from '../core/paths';
import { findNvcc } from '../core/toolchain/toolkit';
import { Sandbox } from '../e2e/fixture';
import { hasDisplay, runScript, runWithDisplay } from '../scripts/run-script';
import { describeMachine, median } from './measure';

const ROUNDS = 7;
/** Each round also waits for the whole file to compile. */
const SLOW_ROUNDS = 2;

/** Its shared memory is what is typed, so each key changes the line above it. */
const PROBE = `__global__ void probe(char *out) { __shared__ char bytes[
1
]; bytes[threadIdx.x] = *out; __syncthreads(); *out = bytes[*out]; }\n`;

const fixture = (file: string) => readFileSync(installedPath('fixtures', file), 'utf8');
const INPUTS = {
  'One small kernel': '',
  'Tiled matrix product': fixture('programs/tiled-matmul-static-shared/main.cu'),
  'Thrust sort and reduce': fixture('programs/thrust-sort-reduce/main.cu'),
};

/** In the page, so that no polling from outside competes with the compiler. */
const timeNextKey = (bytes: number) => `window.timing = new Promise((resolve) => {
  let pressedMs;
  addEventListener('keydown', () => (pressedMs = performance.now()), { capture: true, once: true });
  new MutationObserver((_, observer) => {
    if (!/\\s${bytes}\\sB/.test(document.querySelector('.codelens-decoration')?.textContent ?? '')) return;
    observer.disconnect();
    resolve(performance.now() - pressedMs);
  }).observe(document.querySelector('.monaco-editor'), { subtree: true, childList: true, characterData: true });
}), 0`;

async function measureInput(nvcc: string, source: string) {
  const sandbox = new Sandbox();
  try {
    const app = await sandbox.launchWith({ 'a.cu': PROBE + source });
    const { page } = app;
    const settled = async () => {
      await app.statusBar.getByText('Checking').waitFor({ state: 'hidden', timeout: 300_000 });
      await delay(1000);
    };
    await app.trust();
    await page.locator('.codelens-decoration').first().waitFor({ timeout: 300_000 });
    await app.openFile('a.cu:2');
    const [windowMs, nvccMs]: [number[], number[]] = [[], []];
    for (let round = 0; round < (source.includes('thrust') ? SLOW_ROUNDS : ROUNDS); round++) {
      const bytes = 2 + (round % 8);
      await page.keyboard.press('Home');
      await page.keyboard.press('Shift+End');
      await settled();
      await page.evaluate(timeNextKey(bytes));
      await page.keyboard.press(String(bytes));
      windowMs.push(await page.evaluate<number>('timing'));
      await settled();
      const startedMs = performance.now();
      execFileSync(nvcc, ['-cubin', 'a.cu', '-o', '../a.cubin'], { cwd: sandbox.folder });
      nvccMs.push(performance.now() - startedMs);
    }
    const [own, bare] = [median(windowMs), median(nvccMs)];
    return {
      'Warpbench ms': Math.round(own),
      'nvcc -cubin ms': Math.round(bare),
      ratio: Number((own / bare).toFixed(2)),
    };
  } finally {
    await sandbox.dispose();
  }
}

async function measure(): Promise<number> {
  const nvcc = findNvcc(process.env);
  if (!nvcc) throw new Error('This benchmark needs nvcc.');
  process.env.WARPBENCH_E2E_ELECTRON = JSON.stringify(provideElectron());
  const rows: Record<string, object> = {};
  for (const [name, source] of Object.entries(INPUTS)) rows[name] = await measureInput(nvcc, source);
  console.log(describeMachine());
  console.table(rows);
  return 0;
}

await runScript(() => (hasDisplay() ? measure() : runWithDisplay([...process.execArgv, import.meta.filename])));
