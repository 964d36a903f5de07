/**
 * The viewer in the real window: panning a large float image, frames a second, and memory under a flood of frames.
 * Run "npm run build && npx tsx bench/viewer.ts [pan|rate|flood]...".
 */
import { loadavg } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { provideElectron } from '../cli/app/electron-binary';
import { encodeNpy } from '../core/frames/npy';
import { Sandbox, type App } from '../e2e/fixture';
import { hasDisplay, runScript, runWithDisplay } from '../scripts/run-script';
import { describeMachine, quantile } from './measure';

const SIDE = 8192;
const PAN_FRAMES = 240;
const RATE_MS = 8000;
const FLOOD_MINUTES = 10;
const PATIENCE = { timeout: 300_000 };

const round = (value: number) => Math.round(value * 10) / 10;
const summarize = (timesMs: number[]) => ({
  'median ms': round(quantile(timesMs, 0.5)),
  'p95 ms': round(quantile(timesMs, 0.95)),
  'worst ms': round(quantile(timesMs, 1)),
});

/** Pans by a key in every animation frame, there and back, and gives the times between frames. */
const PAN = `(async () => {
  const surface = document.querySelector('.viewer-surface');
  const timesMs = [];
  for (let frame = 0; frame <= ${PAN_FRAMES}; frame++) {
    await new Promise(requestAnimationFrame);
    timesMs.push(performance.now());
    const key = ['ArrowRight', 'ArrowDown', 'ArrowLeft', 'ArrowUp'][(frame >> 1) % 4];
    surface.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  }
  return timesMs.slice(1).map((timeMs, index) => timeMs - timesMs[index]);
})()`;

async function pan(sandbox: Sandbox): Promise<void> {
  const values = new Float32Array(SIDE * SIDE).map((_, at) => Math.sin((at % SIDE) / 50) * Math.cos(at / SIDE / 70));
  sandbox.write({ 'large.npy': encodeNpy({ type: 'f32', shape: [SIDE, SIDE], data: new Uint8Array(values.buffer) }) });
  const app = await sandbox.launch();
  await app.treeItem('large.npy').waitFor();
  const startMs = performance.now();
  await app.treeItem('large.npy').click();
  await app.page.locator('.picture-canvas').waitFor(PATIENCE);
  console.log(`Opened ${SIDE} x ${SIDE} floats in ${Math.round(performance.now() - startMs)} ms`);
  const rows: Record<string, object> = {};
  const measure = async (keys: string, note = '') => {
    for (const key of keys) await app.page.locator('.viewer-surface').press(key);
    rows[`${await app.page.getByLabel('Zoom', { exact: true }).innerText()}${note}`] = summarize(
      await app.page.evaluate<number[]>(PAN),
    );
  };
  await app.button('Display and Statistics').click();
  await measure('1', ', while statistics are worked out');
  await app.page.getByText('Measuring…').waitFor({ state: 'hidden', ...PATIENCE });
  console.log(`Statistics were ready ${Math.round(performance.now() - startMs)} ms after opening`);
  await app.button('Display and Statistics').click();
  for (const keys of ['0+', '1', '++++++']) await measure(keys);
  console.table(rows);
}

/** Sends the same pixels but one, so that the program's own work counts for little. */
const floodSource = (pixel: string) => `#include <warpbench.h>
  int main() {
    static ${pixel} pixels[1000 * 1000];
    unsigned char *bytes = (unsigned char *)pixels;
    for (size_t at = 0; at < sizeof pixels; at++) bytes[at] = at % 4 == 3 ? 63 : at * at >> 12;
    while (warpbench::show(pixels, 1000, 1000)) bytes[2]++;
  }`;

async function startFlood(sandbox: Sandbox, pixel: string): Promise<App> {
  const app = await sandbox.launchWith({ [`${pixel}/main.cu`]: floodSource(pixel) });
  await app.trust();
  await app.page.keyboard.press('F5');
  await app.page.getByText(/^Frame \d{3}/).waitFor(PATIENCE);
  return app;
}

/** A frame is counted once it has been painted, since the program sends no other until then. */
async function framesPerSecond(app: App, meanwhile: () => Promise<unknown>): Promise<number> {
  const read = () =>
    app.page.evaluate<[number, number]>(
      `[Number(document.querySelector('.viewer-count').textContent.replace(/\\D/g, '')), performance.now()]`,
    );
  const [first, startMs] = await read();
  await meanwhile();
  const [last, endMs] = await read();
  return round(((last - first) * 1000) / (endMs - startMs));
}

const processesOf = (app: App) => app.electron.evaluate((electron) => electron.app.getAppMetrics());
const processorSeconds = async (app: App) =>
  (await processesOf(app)).reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? 0), 0);

async function rate(sandbox: Sandbox): Promise<void> {
  const rows: Record<string, object> = {};
  for (const pixel of ['uchar4', 'float']) {
    const app = await startFlood(sandbox, pixel);
    const beforeSeconds = await processorSeconds(app);
    const plain = await framesPerSecond(app, () => delay(RATE_MS));
    const usedMs = 1000 * ((await processorSeconds(app)) - beforeSeconds);
    await app.button('Display and Statistics').click();
    rows[pixel] = {
      'frames/s': plain,
      'CPU ms/frame': round(usedMs / ((plain * RATE_MS) / 1000)),
      'with statistics': await framesPerSecond(app, () => delay(RATE_MS)),
    };
    await app.electron.close();
  }
  console.table(rows);
}

/** Cursor keys are pressed in the editor, and timed from outside until the frame after each. */
async function flood(sandbox: Sandbox): Promise<void> {
  const app = await startFlood(sandbox, 'uchar4');
  await app.editor.click();
  const rows = [];
  for (let minute = 1; minute <= FLOOD_MINUTES; minute++) {
    const [keysMs, memoryMiB] = [[] as number[], [] as number[]];
    const frames = await framesPerSecond(app, async () => {
      for (const endMs = performance.now() + 60_000; performance.now() < endMs; await delay(1000)) {
        const startMs = performance.now();
        await app.page.keyboard.press(keysMs.length % 2 ? 'ArrowUp' : 'ArrowDown');
        await app.page.evaluate('new Promise(requestAnimationFrame)');
        keysMs.push(performance.now() - startMs);
        memoryMiB.push((await processesOf(app)).reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024);
      }
    });
    const memory = {
      'median MiB': Math.round(quantile(memoryMiB, 0.5)),
      'peak MiB': Math.round(quantile(memoryMiB, 1)),
    };
    rows.push({ minute, 'frames/s': frames, ...memory, ...summarize(keysMs), load: loadavg()[0] });
    console.log(JSON.stringify(rows.at(-1)));
  }
  console.table(rows);
}

async function measureAll(wanted: string[]): Promise<number> {
  process.env.WARPBENCH_E2E_ELECTRON = JSON.stringify(provideElectron());
  for (const [name, part] of Object.entries({ pan, rate, flood })) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const sandbox = new Sandbox();
    await part(sandbox).finally(() => sandbox.dispose());
    console.log(`${name}: ${describeMachine()}, load average ${loadavg()[0]}`);
  }
  return 0;
}

const parts = process.argv.slice(2);
await runScript(() =>
  hasDisplay() ? measureAll(parts) : runWithDisplay([...process.execArgv, import.meta.filename, ...parts]),
);
