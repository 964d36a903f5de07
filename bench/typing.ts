/**
 * Keystroke-to-paint time in a 20,000-line CUDA file: Warpbench with everything running, beside a bare Monaco page in
 * the same Electron, and each again while Warpbench builds. Run "npm run build && npx tsx bench/typing.ts".
 */
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { provideElectron } from '../cli/app/electron-binary';
import type { Sandbox } from '../e2e/fixture';
import { printTable, quantile, type Row } from './measure';
import { measureInWindow, MONACO_BUILDS, monacoPage, usageOf, writeBareApp } from './window';

const LINES = 20_000;
/** Inside the kernel in the middle of the file. */
const TYPING_LINE = LINES / 2 + 4;
const STATEMENT = 'values[index] = fminf(values[index] * scale, threadIdx.x + blockDim.x); ';
/** About 110 words a minute, and no multiple of a frame. */
const KEY_INTERVAL_MS = 110;
/** For the other window's background work to die down. */
const SETTLE_MS = 6000;
/** In a second. */
const IDLE_PROCESSOR_MS = 100;

const kernel = (number: number) => `// Kernel ${number}.
__global__ void kernel${number}(float *values, float scale, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count) {
        values[index] = values[index] * scale + ${number}.0f;
    }
    __syncthreads();
}

`;
const SOURCE = `${Array.from({ length: LINES / 10 }, (_, number) => kernel(number)).join('')}int main() {}\n`;

/** Keeps a compiler busy for as long as the typing takes. */
const SLOW_SOURCE = Array.from({ length: 16_000 }, (_, number) => kernel(LINES + number)).join('');

/** A message posted from an animation frame arrives once that frame has been painted. */
const RECORD_PAINTS = `
  window.paintedAtMs = [];
  addEventListener('input', () => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => paintedAtMs.push(Date.now());
    channel.port2.postMessage(null);
  }), true);`;

/** Timed from outside, so that a busy main process counts too. Keys are sent on time even if the last is unanswered. */
async function typeStatement(page: Page): Promise<number[]> {
  await page.bringToFront();
  await delay(SETTLE_MS);
  // Typing in the palette is recorded too.
  await page.evaluate('paintedAtMs.length = 0');
  const sentAtMs: number[] = [];
  for (const character of STATEMENT) {
    sentAtMs.push(Date.now());
    await Promise.race([page.keyboard.press(character), delay(KEY_INTERVAL_MS)]);
    await delay(Math.max(0, (sentAtMs.at(-1) ?? 0) + KEY_INTERVAL_MS - Date.now()));
  }
  await page.waitForFunction(`paintedAtMs.length >= ${sentAtMs.length}`);
  const paintedAtMs = await page.evaluate<number[]>('paintedAtMs.splice(0)');
  return sentAtMs.map((sentMs, index) => (paintedAtMs[index] ?? NaN) - sentMs);
}

/** Warpbench's first look at the file would otherwise slow the editors that are timed before it. */
async function untilIdle(pid: number): Promise<void> {
  const before = await usageOf(pid);
  await delay(1000);
  if (Math.abs((await usageOf(pid)).processorMs - before.processorMs) > IDLE_PROCESSOR_MS) await untilIdle(pid);
}

async function typing(sandbox: Sandbox): Promise<void> {
  const { executable, flags } = provideElectron();
  const baselines: ElectronApplication[] = [];
  const pages: Record<string, Page> = {};
  try {
    for (const [name, imports] of Object.entries(MONACO_BUILDS)) {
      const main = await writeBareApp(path.join(sandbox.root, name), monacoPage(imports, SOURCE, TYPING_LINE));
      const baseline = await _electron.launch({ executablePath: executable, args: [...flags, main] });
      baselines.push(baseline);
      pages[name] = await baseline.firstWindow();
    }
    const app = await sandbox.launchWith({ 'long.cu': SOURCE });
    await app.trust();
    const clangd = await app.statusBar.getByRole('button', { name: /clangd \d|No clangd/ }).innerText();
    await app.openFile(`long.cu:${TYPING_LINE}`);
    pages[`Warpbench, ${clangd}`] = app.page;
    for (const page of Object.values(pages)) await page.evaluate(RECORD_PAINTS);
    const rows: Row[] = [];
    const typeInEach = async (meanwhile: string) => {
      for (const [name, page] of Object.entries(pages)) {
        const latenciesMs = await typeStatement(page);
        const at = (fraction: number) => quantile(latenciesMs, fraction);
        rows.push({
          Editor: name,
          Meanwhile: meanwhile,
          'Median, ms': at(0.5),
          '95%, ms': at(0.95),
          'Worst, ms': at(1),
        });
      }
    };
    await untilIdle(app.electron.process().pid ?? NaN);
    await typeInEach('Nothing');
    sandbox.write({ 'slow.cu': SLOW_SOURCE });
    await app.runCommand('Build');
    await app.statusBar.getByText('Building').waitFor();
    await app.openFile(`long.cu:${TYPING_LINE}`);
    await typeInEach('A build');
    if (!(await app.statusBar.getByText('Building').isVisible())) throw new Error('The build ended too soon.');
    printTable(rows);
  } finally {
    await Promise.all(baselines.map((baseline) => baseline.close()));
  }
}

await measureInWindow({ typing });
